// Whether the page may be taken for the present.

import { ago, clock, count, pill } from "./words.js";

/** Why it may not, gravest first. With a doubt that is `bad`, nothing on the page is known to hold. */
export function doubts(shown, failure) {
  if (failure?.status === 404) return [];
  if (failure) return [ofFailure(shown, failure)];
  const { problem, notReady, unconfirmed, currentAt } = shown.view;
  if (problem) {
    return [{ tone: "bad", title: "Kafka cannot be read", text: `This is how things stood at ${when(currentAt, shown.view)} (${problem}).` }];
  }
  const found = notReady.map((text) => ({ tone: "warning", title: "Not ready", text }));
  const silent = Object.values(unconfirmed);
  if (shown.rollout?.fresh === false) {
    const text = "Events from the cluster are late, so these counts may be old, and nothing is removed.";
    found.push({ tone: "warning", title: "Stale view", text });
  } else if (silent.length > 0) {
    const text = shown.rollout
      ? `These counts were last known to hold at ${when(silent[0], shown.view)}.`
      : `The counts of ${count(silent.length, "rollout")} may be old.`;
    found.push({ tone: "warning", title: "Waiting for a new state", text });
  }
  return found;
}

/** The browser's clock may be wrong, so it only measures the time since rollstream last answered. */
const when = (time, { now, receivedAt }) => `${clock(time)}, ${ago(time, Date.parse(now) + Date.now() - receivedAt)}`;

function ofFailure(shown, { status, message }) {
  const asOf = shown ? `This is how things stood at ${when(shown.view.currentAt, shown.view)}.` : "Nothing is known yet.";
  if (status === 503) return { tone: "warning", title: "Starting", text: `${asOf} This page goes on by itself (${message}).` };
  return { tone: "bad", title: status ? "Not up to date" : "rollstream does not answer", text: `${asOf} ${status ? message : "Trying again."}` };
}

export function badge(shown, found, loading) {
  const listed = shown?.rollouts ?? shown?.releases?.flatMap(({ waves }) => waves.flatMap(({ rollouts }) => rollouts)) ?? [];
  if (found.some(({ tone }) => tone === "bad")) return pill("bad", "Not live");
  if (found.length > 0 || listed.some(({ fresh }) => !fresh)) return pill("warning", "Delayed");
  return loading ? pill("quiet", "Loading") : pill("good", "Live");
}
