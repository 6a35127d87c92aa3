import { html } from "./dom.js";
import { count, pathOf, phaseName, pill, secondsSince, span } from "./words.js";

/** Each state takes the colour of the phase that is most like it. */
const TONES = { Missing: "bad", Releasing: "Progressing", Waiting: "quiet", Stable: "Complete" };
const toneOf = (state) => TONES[state] ?? state;

export const wavesLink = () => html("a", { class: "pill quiet to-waves", href: "#/waves" }, "Show the waves");

export const followsOthers = ({ fleet }) => Boolean(fleet?.release?.wave);

export function waves(releases, now) {
  if (releases.length === 0) {
    return html("p", { class: "empty" }, "There are no waves. Give a FleetRollout spec.after to have it follow another.");
  }
  return [
    html("div", { class: "headline" }, html("h1", {}, `${count(releases.length, "release")} in waves`)),
    releases.map((release) => html("ol", { class: "waves" }, release.waves.map((wave) => column(wave, now)))),
  ];
}

const column = ({ number, state, rollouts }, now) =>
  html(
    "li",
    { class: `wave ${toneOf(state)}` },
    html("h2", {}, `Wave ${number}`, pill(toneOf(state), phaseName(state))),
    rollouts.map((member) => card(member, now)),
  );

function card(member, now) {
  const { cluster, namespace, name, state, fresh, images, after, soakEndsAt, message } = member;
  const href = state === "Missing" ? null : `#/${pathOf({ ...member, kind: "FleetRollout" })}`;
  return html(
    "a",
    { class: `panel card ${toneOf(state)}`, href, "data-key": pathOf({ ...member, kind: "FleetRollout" }) },
    html(
      "header",
      {},
      html("div", {}, html("h3", {}, cluster), html("p", { class: "place" }, `${namespace}/${name}`)),
      !fresh && pill("warning", "Stale"),
      pill(toneOf(state), phaseName(state)),
    ),
    html("p", { class: "message", title: message }, message),
    soakEndsAt && html("p", { class: "soak" }, `The soak ends in ${span(-secondsSince(soakEndsAt, now))}`),
    html("p", { class: "place" }, [images.join(", "), after.length > 0 && `after ${after.join(", ")}`].filter(Boolean).join(" · ")),
  );
}
