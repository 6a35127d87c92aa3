import { html } from "./dom.js";

export const number = (value) => value.toLocaleString("en");

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

export function span(seconds) {
  if (seconds < 100) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

export const secondsSince = (time, now) => (now - Date.parse(time)) / 1000;

export const ago = (time, now) => `${span(secondsSince(time, now))} ago`;

export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

export const day = (time) => new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

export const zone = (time) =>
  new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" }).formatToParts(time).at(-1).value;

export const phaseName = (phase) => (phase === "RolledBack" ? "Rolled back" : phase);

export const urgencyTone = (urgency) => ({ OK: "good", WATCH: "warning" })[urgency] ?? "bad";

export const pill = (tone, text) => html("span", { class: `pill ${tone}` }, text);

/** Buttons of which one is pressed. Each names the choice that it makes, and app.js does the rest. */
export const switches = (label, name, options, chosen) =>
  html(
    "div",
    { class: "switches", role: "group", "aria-label": label },
    options.map(([text, value]) =>
      html("button", { type: "button", [`data-${name}`]: value, "aria-pressed": value === chosen }, text),
    ),
  );

/** A phase's colour must not contradict the urgency: no green while players are hurt, and no red while they are not. */
function phaseTone(phase, urgency) {
  const failed = phase === "Stalled" || phase === "RolledBack";
  if (urgency === "ACT" && !failed) return "quiet";
  return urgency === "WATCH" && failed ? "warning" : phase;
}

export const pills = (rollout, { unconfirmed }, urgency) => [
  isEmpty(rollout.fleet) && pill("bad", "None Ready"),
  overdueIn(rollout) > 0 && pill("warning", `${number(overdueIn(rollout))} overdue`),
  (!rollout.fresh || keyOf(rollout) in unconfirmed) && pill("warning", "Stale"),
  rollout.deleting && pill("quiet", "Deleting"),
  pill(phaseTone(rollout.phase, urgency), phaseName(rollout.phase)),
];

export function place({ kind, cluster, namespace }) {
  const parts = [kind === "Fleet" ? "Agones Fleet, only observed" : kind, cluster !== "default" && cluster, namespace];
  return html("p", { class: "place" }, parts.filter(Boolean).join(" · "));
}

/** As the API names a rollout. */
export const keyOf = ({ cluster, kind, namespace, name }) => [cluster, kind, namespace, name].join("/");

export const pathOf = ({ cluster, kind, namespace, name }) =>
  [cluster, kind, namespace, name].map(encodeURIComponent).join("/");

const lastSegment = (image) => image.slice(image.lastIndexOf("/") + 1);

/** Without the registry and path, unless only those tell an image from another. Empty when they are not known. */
export function imagesOf(revision, fleet, earlier = {}) {
  const { change } = fleet;
  const known = [
    ...fleet.revisions.map((one) => [one.revision, one.images]),
    ...(change ? [[change.toRevision, change.toImages], [change.fromRevision, change.fromImages]] : []),
    ...Object.entries(earlier),
  ];
  const all = known.flatMap(([, images]) => images);
  const short = (image) => (all.some((other) => other !== image && lastSegment(other) === lastSegment(image)) ? image : lastSegment(image));
  const [, images = []] = known.find(([one, its]) => one === revision && its.length > 0) ?? [];
  return images.map(short).join(", ");
}

/** Players are being refused, whatever the phase. */
export const isEmpty = (fleet) => fleet?.readyReplicas === 0 && fleet.spare > 0;

/** The matches that are still being played after their close-by. */
export const overdueIn = ({ fleet, nodes }) => (fleet ?? nodes)?.overdue ?? 0;

export function roleOf(revision, fleet) {
  if (revision === fleet.targetRevision) return revision === fleet.stableRevision ? "stable" : "target";
  if (revision === fleet.release?.rollback?.rejectedRevision) return "rejected";
  return revision === fleet.stableRevision ? "stable" : "old";
}

/** The class that paints each revision. The fleet's present ones are served first, so that all panels agree. */
export function paints(fleet, earlier = []) {
  const painted = new Map();
  let older = 0;
  for (const revision of new Set([...fleet.revisions.map((one) => one.revision), ...earlier])) {
    if (revision === fleet.targetRevision) painted.set(revision, "target");
    else painted.set(revision, roleOf(revision, fleet) === "rejected" ? "rejected" : `older-${older++ % 3}`);
  }
  return painted;
}

export const swatch = (paint) => html("span", { class: `swatch ${paint}` });
