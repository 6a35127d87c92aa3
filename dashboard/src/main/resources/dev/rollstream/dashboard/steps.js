import { html } from "./dom.js";
import { count, number, pill, secondsSince, span } from "./words.js";

/** A FleetRollout's way through its canary steps, if it has any, and on to the end. */
export function steps({ fleet, phase, deleting, fresh, updatedAt }, now) {
  const release = fleet?.release;
  if (!release || deleting) return null;
  // A release's clocks stand still while the view is stale.
  const seenUntil = fresh ? now : Date.parse(updatedAt);
  const canaries = release.steps.map((step, index) => {
    const skipped = !release.rollback && release.skippedSteps.includes(index);
    const text = skipped ? "skipped" : terms(step, !release.rollback && index === release.step ? release : null, seenUntil);
    return [`Canary ${step.percent}%`, text, skipped];
  });
  const unfetched = ["Skipped", "Refused"].includes(release.prePull?.phase);
  const fetches = release.prePull ? [["Fetch", fetching(release.prePull, seenUntil), unfetched]] : [];
  const leaders = release.wave ? [["Leaders", release.wave.leaders.map(leader).join(", ")]] : [];
  const stages = [
    ...leaders,
    ...fetches,
    ...canaries,
    ["Replace", release.awaitingChecks ? "held until every check has passed once" : "the old idle servers go"],
    ["Drain", "the old matches play on"],
    ["Complete", proving(release, seenUntil) || "one revision is left"],
  ];
  const afterLeaders = release.prePull?.phase === "Fetching" ? 0 : fetches.length + release.step;
  const underWay = release.wave?.waiting ? 0 : leaders.length + afterLeaders;
  const present = { Draining: stages.length - 2, Complete: stages.length - 1 }[phase] ?? underWay;
  // A release that was rolled back has no present step.
  const items = release.rollback
    ? stages.map(([title, text]) => item("ahead", title, text))
    : stages.map(([title, text, skipped], index) =>
        item(skipped ? "skipped" : index < present ? "good" : index === present ? phase : "ahead", title, text, index === present),
      );
  return html(
    "section",
    { class: "panel", "data-key": "steps" },
    html("h2", {}, release.rollback ? "Steps, given up" : "Steps"),
    html("ol", { class: "steps" }, items),
    release.analysis.length > 0 && html("ul", { class: "checks" }, release.analysis.map(check)),
  );
}

const item = (tone, title, text, present) =>
  html("li", { class: tone, "aria-current": present ? "step" : null }, html("strong", {}, title), html("span", {}, text));

const leader = ({ leader: { cluster, name }, detail }) => [cluster ? `${cluster}/${name}` : name, detail].filter(Boolean).join(" ");

const secondsSeen = (since, release, seenUntil) => secondsSince(since, seenUntil) - release.unseenMillis / 1000;

function fetching({ phase, nodes, fetched, failing, endsAt, detail }, seenUntil) {
  const parts = [
    phase !== "Refused" && `${number(fetched)} of ${count(nodes, "node")}`,
    phase === "Fetching" && failing > 0 && `${number(failing)} failing`,
    phase === "Fetching" && `at most ${span(-secondsSince(endsAt, seenUntil))} more`,
    { TimedOut: "then the time was up", Skipped: `skipped: ${detail}`, Refused: "its pods were refused" }[phase],
  ];
  return parts.filter(Boolean).join(", ");
}

function proving(release, seenUntil) {
  const { bakingSince, probationEndsAt } = release;
  const parts = [
    bakingSince && `baking for ${span(secondsSeen(bakingSince, release, seenUntil))}`,
    probationEndsAt && `on probation for at most ${span(-secondsSince(probationEndsAt, seenUntil))} more`,
  ];
  return parts.filter(Boolean).join(", ");
}

function share({ stepAllocations: all, stepTargetAllocations: own }) {
  return all > 0 && `got ${number(own)} of ${count(all, "match", "matches")} (${Math.round((100 * own) / all)}%)`;
}

/** With a release, also how far the step has come. */
function terms({ pauseSeconds, minMatches, maxAllocated }, release, seenUntil) {
  const held = release?.stepReachedAt && Math.min(pauseSeconds, secondsSeen(release.stepReachedAt, release, seenUntil));
  const played = release ? `${number(Math.min(release.stepMatches, minMatches))} of ` : "";
  const parts = [
    pauseSeconds != null && (held == null ? `hold ${span(pauseSeconds)}` : `held ${span(held)} of ${span(pauseSeconds)}`),
    minMatches != null && `${played}${count(minMatches, "match", "matches")}`,
    pauseSeconds == null && minMatches == null && "until promoted",
    maxAllocated != null && `at most ${count(maxAllocated, "server")}`,
    release && share(release),
  ];
  return parts.filter(Boolean).join(", ");
}

function check({ name, passing, detail, failures }) {
  const tone = passing ? "good" : failures > 0 ? "bad" : "quiet";
  const failed = failures > 0 ? ` (${count(failures, "failure")})` : "";
  return html("li", {}, pill(tone, name), ` ${detail}${failed}`);
}
