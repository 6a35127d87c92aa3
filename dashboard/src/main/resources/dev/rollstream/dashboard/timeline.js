import { html } from "./dom.js";
import { clock, count, day, switches, zone } from "./words.js";

const TONES = { failure: "bad", rollback: "bad", lifeline: "warning", view: "warning", node: "warning" };
const DEPTHS = [["Milestones", "milestones"], ["All", "all"]];
const OUTCOME_TONES = { REJECTED: "bad", FAILED: "bad", EXPIRED: "warning" };

/** It shows `held`, which is older than `latest` while someone reads it, and offers what has come since. */
export function timeline(held, latest, depth, now) {
  const { events, loading, problem, partial, unreadable } = held;
  const wanted = (event) => depth === "all" || event.milestone;
  const known = new Set(events.map(identity));
  const newer = latest.events.filter((event) => wanted(event) && !known.has(identity(event))).length;
  const aside = (...text) => html("li", { class: "aside" }, text);
  return html(
    "section",
    { class: "panel timeline" },
    html("div", { class: "toolbar" }, html("h2", {}, `Audit · ${zone(now)}`), switches("Events", "events", DEPTHS, depth)),
    newer > 0 && html("button", { type: "button", class: "newer", "data-newer": newer }, `Show ${count(newer, "newer event")}`),
    html(
      "ol",
      { tabindex: 0, "aria-label": "Events, newest first" },
      problem ? aside(problem) : loading && aside("Reading the journal…"),
      events
        .filter(wanted)
        .map((event) => item(event, now))
        .reverse(),
      unreadable > 0 && aside(`${count(unreadable, "record")} of the journal could not be read.`),
      partial && aside("The rest is in ", html("code", {}, "rollstream audit"), "."),
    ),
  );
}

const identity = ({ at, sequence, type }) => `${at} ${sequence} ${type}`;

function item(event, now) {
  const { at, type, text, phase, why, outcome, result } = event;
  const tone = type === "phase" ? phase : TONES[type];
  const outcomeTone = OUTCOME_TONES[outcome];
  const kind = tone ? `${tone} toned` : type === "servers" || type === "scaling" ? "faint" : null;
  return html(
    "li",
    { "data-key": identity(event) },
    html("time", { datetime: at, title: at }, day(at) !== day(now) && html("div", {}, day(at)), clock(at)),
    html(
      "div",
      {},
      html("p", { class: kind }, text),
      why && html("small", {}, why),
      outcome != null &&
        outcome !== "APPLIED" &&
        html("small", { class: outcomeTone && `${outcomeTone} toned` }, `${outcome.toLowerCase()}: ${result}`),
    ),
  );
}
