import { html, svg } from "./dom.js";
import { isGroup, subjectOf } from "./nodes.js";
import { followsOthers, wavesLink } from "./waves.js";
import { count, imagesOf, isEmpty, keyOf, number, overdueIn, paints, pathOf, phaseName, pills, place, sum, urgencyTone } from "./words.js";

/** What needs a person comes first. */
const PHASES = ["Stalled", "RolledBack", "Paused", "Progressing", "Draining", "Complete", "Unknown"];
const MOST_CARDS = 120;

/** Each is counted in the headline, and can be chosen there. A rollout is listed under the first that it is in. */
const GROUPS = [
  { id: "act", tone: "bad", name: "to act on now", has: ({ briefing }) => briefing.urgency === "ACT" },
  { id: "empty", tone: "bad", name: "with none Ready", has: ({ fleet }) => isEmpty(fleet) },
  { id: "watch", tone: "warning", name: "to look at", has: ({ briefing }) => briefing.urgency === "WATCH" },
  ...PHASES.map((id) => ({ id, tone: id, name: phaseName(id).toLowerCase(), has: ({ phase }) => phase === id })),
  { id: "overdue", tone: "warning", name: "with overdue matches", has: (rollout) => overdueIn(rollout) > 0 },
  { id: "stale", tone: "warning", name: "stale", has: ({ fresh }) => !fresh },
];
const FIRST_CALM_GROUP = GROUPS.findIndex(({ id }) => id === "Paused");

/** `heldOrder` has the keys of the cards that must stay as they are. New ones then come after them. */
export function overview({ rollouts: states, briefings, view }, filter, groupId, heldOrder) {
  const rollouts = states.map((state) => ({ ...state, briefing: briefings[keyOf(state)] }));
  if (rollouts.length === 0) {
    return html("p", { class: "empty" }, "There are no rollouts yet. Apply a FleetRollout or a NodeRollout to see it here.");
  }
  const terms = filter.toLowerCase().split(/\s+/);
  const chosen = GROUPS.find(({ id }) => id === groupId);
  const rank = (rollout) => GROUPS.findIndex(({ has }) => has(rollout));
  const held = new Map(heldOrder.map((key, index) => [key, index - heldOrder.length]));
  const first = (rollout) => held.get(pathOf(rollout)) ?? rank(rollout);
  const found = rollouts.filter((rollout) => (!chosen || chosen.has(rollout)) && mentions(rollout, terms));
  const drawn = new Set([...found].sort((one, other) => first(one) - first(other)).slice(0, MOST_CARDS));
  // The phases of a release that goes well move no card.
  const position = (rollout) => Math.min(first(rollout), FIRST_CALM_GROUP);
  const cards = found.filter((rollout) => drawn.has(rollout)).sort((one, other) => position(one) - position(other));
  return [
    html(
      "div",
      { class: "headline" },
      html("h1", {}, count(rollouts.length, "rollout")),
      GROUPS.map((group) => tally(group, rollouts.filter(group.has).length, group === chosen)),
      rollouts.some(followsOthers) && wavesLink(),
    ),
    html("div", { class: "cards", "data-key": "cards" }, cards.map((rollout) => card(rollout, view))),
    found.length === 0 && html("p", { class: "empty" }, "No rollout matches the filter."),
    found.length > MOST_CARDS &&
      html("p", { class: "empty" }, `${number(found.length - MOST_CARDS)} more: use the filter to find them.`),
  ];
}

function mentions({ cluster, kind, namespace, name, phase, message, fleet }, terms) {
  const revisions = fleet?.revisions.flatMap(({ revision, images, changeCause }) => [revision, ...images, changeCause]) ?? [];
  // A rejected revision has no row once its last server is gone.
  const { toRevision, toImages = [], changeCause } = fleet?.change ?? {};
  revisions.push(toRevision, ...toImages, changeCause);
  const text = [cluster, kind, namespace, name, phase, phaseName(phase), message, ...revisions].join(" ").toLowerCase();
  return terms.every((term) => text.includes(term));
}

/** The chosen one stays when it is empty, since pressing it again is the way back. */
const tally = ({ id, tone, name }, many, pressed) =>
  (many > 0 || pressed) &&
  html("button", { type: "button", class: `pill ${tone}`, "data-group": id, "data-key": id, "aria-pressed": pressed }, `${number(many)} ${name}`);

function card(rollout, view) {
  const { name, phase, message, briefing, fleet, nodes } = rollout;
  const { urgency, players, problem } = briefing;
  return html(
    "a",
    { class: `panel card ${urgency === "OK" ? phase : urgencyTone(urgency)}`, href: `#/${pathOf(rollout)}`, "data-key": pathOf(rollout) },
    html("header", {}, html("div", {}, html("h3", {}, name), place(rollout)), pills(rollout, view, urgency)),
    urgency === "ACT" && html("p", { class: "players toned" }, `Players: ${players}`),
    html("p", { class: "message", title: problem ?? message }, problem ?? message),
    html("p", { class: "place" }, fleet ? served(fleet) : nodes && subjectOf(nodes)),
    html("dl", { class: "meter" }, fleet && servers(fleet), nodes && instances(nodes)),
  );
}

/** The target may have no server that is up. */
function served(fleet) {
  const up = fleet.revisions.filter(({ ready, reserved, allocated }) => ready + reserved + allocated > 0);
  const revisions = up.length > 0 ? up.map(({ revision }) => revision) : [fleet.targetRevision];
  return [...new Set(revisions.map((revision) => imagesOf(revision, fleet)))].filter(Boolean).join(" · ");
}

function servers(fleet) {
  const painted = paints(fleet);
  const parts = (state) => fleet.revisions.map((one) => [painted.get(one.revision), one[state]]).reverse();
  const fetch = fleet.release?.prePull;
  return [
    fetch?.phase === "Fetching" && bar("Fetched", [["target", fetch.fetched]], fetch.nodes),
    bar("Ready", parts("ready"), Math.max(fleet.spare + fleet.surge, fleet.readyReplicas, fleet.floor), fleet.floor),
    bar("Allocated", parts("allocated"), Math.max(fleet.desired, fleet.replicas)),
  ];
}

function instances(nodes) {
  const { replaced, outdated, draining, drained, instances: all } = nodes;
  if (!isGroup(nodes) && outdated === 0) {
    return [bar("Draining", [["older-0", draining]], all), bar("Drained", [["older-2", drained]], all)];
  }
  return [
    bar("Replaced", [["target", replaced]], replaced + outdated),
    bar("To go", [["older-0", outdated]], replaced + outdated),
  ];
}

function bar(label, parts, whole, floor = 0) {
  const percent = (value) => `${(100 * value) / Math.max(1, whole)}%`;
  const upTo = (end) => sum(parts.slice(0, end), ([, value]) => value);
  const drawing = svg(
    "svg",
    { role: "img", "aria-label": floor > 0 ? `a floor of ${floor}` : `of ${whole}` },
    svg("rect", { width: "100%", height: "100%" }),
    parts.map(([paint, value], index) =>
      svg("rect", { class: paint, x: percent(upTo(index)), width: percent(value), height: "100%" }),
    ),
    floor > 0 && [
      svg("title", {}, `The mark is the floor of ${floor} Ready servers`),
      svg("line", { x1: percent(floor), x2: percent(floor), y1: "-30%", y2: "130%" }),
    ],
  );
  return [html("dt", {}, label), html("dd", {}, drawing), html("dd", { class: "count" }, number(upTo(parts.length)))];
}
