import { html } from "./dom.js";
import { table } from "./table.js";
import { number, paints, pill, swatch } from "./words.js";

const COMPARISONS = {
  Undecided: ["quiet", "Too few matches have ended to tell."],
  Suspect: ["warning", "Its matches lean toward a worse build."],
  Accepted: ["good", "It crashes no more of its matches than the stable revision."],
  Worse: ["bad", "It crashes more of its matches than the stable revision."],
};

/** How servers have ended, as the orchestrator counted. A status from before it counted them has no panel. */
export function evidence(fleet) {
  const rows = records(fleet);
  if (rows.length === 0) return null;
  const painted = paints(fleet, rows.map(({ revision }) => revision).filter(Boolean));
  const counted = (title, end) => [title, "number", ({ ends }) => number(ends[end])];
  return html(
    "section",
    { class: "panel evidence", "data-key": "evidence" },
    html("h2", {}, "Evidence"),
    hasStarted(fleet) && comparison(fleet.release),
    table(rows, [
      ["Revision", null, ({ revision }) => revision && [swatch(painted.get(revision)), html("code", {}, revision)]],
      ["Role", null, ({ role }) => role],
      counted("Played", "played"),
      counted("Crashed", "crashed"),
      counted("Crashed mid-match", "crashedMatches"),
      ["Crash rate", "number", ({ ends }) => crashRate(ends)],
      counted("Lost", "lost"),
    ]),
  );
}

/** The same rows as `rollstream status` has. */
function records({ release, targetRevision, stableRevision }) {
  const rollback = release?.rollback;
  const then = rollback?.evidence?.target ? rollback.evidence : null;
  return [
    { role: "rejected", revision: rollback?.rejectedRevision, ends: then?.target },
    // An undo can go back past the revision that was stable.
    { role: "stable then", revision: rollback?.cause === "Undone" ? null : rollback?.toRevision, ends: then?.stable },
    { role: "target", revision: targetRevision, ends: release?.evidence?.target },
    { role: "stable", revision: stableRevision, ends: release?.evidence?.stable },
  ].filter(({ ends }) => ends);
}

/** There is nothing to say of a target that has not started a server. */
function hasStarted({ release, revisions, targetRevision }) {
  const ends = release.evidence?.target;
  if (!ends || ends.played + ends.crashed + ends.lost > 0) return true;
  return revisions.some((one) => one.revision === targetRevision && one.booting + one.ready + one.reserved + one.allocated > 0);
}

/** After a rollback for another cause, a comparison that had not got to Worse is no part of the story. */
function comparison({ evidence, rollback, protocolsDiffer }) {
  if (protocolsDiffer) {
    const text = " The protocols differ, so no match could have gone to either revision.";
    return html("p", { class: "comparison" }, pill("quiet", "Not compared"), text);
  }
  const shown = evidence?.target ? evidence : rollback?.evidence?.comparison === "Worse" && rollback.evidence;
  if (!shown?.stable) return null;
  const [tone, text] = COMPARISONS[shown.comparison];
  return html("p", { class: "comparison" }, pill(tone, shown.comparison), ` ${text}`);
}

function crashRate({ played, crashedMatches }) {
  const matches = played + crashedMatches;
  return matches === 0 ? "–" : `${((100 * crashedMatches) / matches).toFixed(1)}%`;
}
