// Asks the API, and remembers what it said, so that an outage leaves the last that was known.

import { chartSeconds } from "./chart.js";
import { keyOf, pathOf } from "./words.js";

const PATIENCE_MILLIS = 5000;
const MOST_REMEMBERED = 30;
const NO_CHART = { loading: true, samples: [], outages: [], images: {} };
const NO_AUDIT = { loading: true, events: [] };

const remembered = new Map();

/** The error has a status only if it is rollstream's own. A proxy's says no more than that rollstream is away. */
async function get(path) {
  const response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  const body = await response.json();
  if (response.ok) return body;
  throw Object.assign(new Error(body.error), { status: typeof body.error === "string" ? response.status : null });
}

export async function load(route, chosenSeconds) {
  try {
    const answer = isList(route) ? await get(route || "rollouts") : await loadOne(route, chosenSeconds);
    answer.view.receivedAt = Date.now();
    remembered.delete(route);
    remembered.set(route, answer);
    const rollouts = [...remembered.keys()].filter((one) => !isList(one));
    if (rollouts.length > MOST_REMEMBERED) remembered.delete(rollouts[0]);
    return { answer, failure: null };
  } catch (failure) {
    if (failure.status === 404) remembered.delete(route);
    return { answer: failure.status === 404 ? null : recall(route), failure };
  }
}

/** The last answer for a route. For a rollout that has not been opened, the list knows all but its past. */
export function recall(route) {
  const own = remembered.get(route);
  const list = remembered.get("");
  const rollout = !isList(route) && list?.rollouts.find((one) => pathOf(one) === route);
  if (!rollout || (own && own.view.now >= list.view.now)) return own ?? null;
  const seconds = chartSeconds(rollout, Date.parse(list.view.now));
  const words = own?.rollout.updatedAt === rollout.updatedAt ? own.words : null;
  return { seconds, chart: NO_CHART, audit: NO_AUDIT, ...own, view: list.view, rollout, briefing: list.briefings[keyOf(rollout)], words };
}

const isList = (route) => route === "" || route === "waves";

async function loadOne(route, chosenSeconds) {
  const answer = await get(`rollouts/${route}`);
  const seconds = chosenSeconds || chartSeconds(answer.rollout, Date.parse(answer.view.now));
  const last = remembered.get(route);
  const same = last?.rollout.uid === answer.rollout.uid ? last : null;
  // A process that has just started reads the journal again, and has nothing to show meanwhile.
  const part = (path, known) =>
    get(`rollouts/${route}/${path}`).then(
      (got) => (got.loading ? { ...known, problem: got.problem } : { ...got, asOf: answer.view.now }),
      (error) => ({ ...known, problem: error.status ? error.message : null }),
    );
  const [chart, audit] = await Promise.all([
    part(`chart?seconds=${seconds}`, same?.chart ?? NO_CHART),
    part("audit", same?.audit ?? NO_AUDIT),
  ]);
  return { ...answer, seconds, chart, audit };
}
