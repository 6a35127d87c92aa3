import { html } from "./dom.js";
import { isGroup } from "./nodes.js";
import { plot } from "./plot.js";
import { imagesOf, paints, roleOf, secondsSince, swatch, switches } from "./words.js";

const HOUR = 3600;
const WEEK = 7 * 24 * HOUR;
const SPANS = [["Auto", 0], ["5 min", 300], ["1 h", HOUR], ["1 day", 24 * HOUR]];

/** Enough to show the release from a little before it began; for one that is long over, the last hour. */
export function chartSeconds({ fleet, nodes, phase }, now) {
  const startedAt = (fleet ?? nodes)?.startedAt;
  const age = Date.parse(startedAt) > 0 ? secondsSince(startedAt, now) : 0;
  if (phase === "Complete" && age > HOUR) return HOUR;
  // A rollback begins the count again, and what led to it is the part to see.
  const lead = phase === "RolledBack" ? 15 * 60 : 20;
  return Math.ceil(Math.min(WEEK, Math.max(60, age * 1.15 + lead)));
}

export function chartPanel({ rollout, view, chart, seconds }, choice, { width, height }) {
  const now = Date.parse(view.now);
  const samples = chart.samples.map((sample) => ({ ...sample, at: Date.parse(sample.at) }));
  const { legend, lanes } = rollout.nodes ? ofInstances(rollout.nodes) : ofServers(rollout.fleet, samples, chart.images);
  const asked = now - seconds * 1000;
  const from = choice.seconds || samples.length === 0 ? asked : Math.min(now - 30_000, Math.max(asked, samples[0].at));
  // A chart that is older than the view is one that could not be had again.
  const outages = [...chart.outages, ...(chart.asOf < view.now ? [{ from: chart.asOf }] : [])]
    .map(({ from: since, until }) => ({ from: Date.parse(since), until: until ? Date.parse(until) : now }))
    .filter(({ until }) => until > from);
  if (outages.length > 0) legend.push(["unmeasured", "not measured"]);
  const waiting = view.problem ? "The journal cannot be read without Kafka." : "Reading the journal…";
  const note = chart.problem ?? (chart.loading ? waiting : null);
  return html(
    "section",
    { class: "panel", "data-key": "chart" },
    html(
      "div",
      { class: "toolbar" },
      html("ul", { class: "legend" }, legend.map(([paint, ...words]) => html("li", {}, swatch(paint), words))),
      switches("Length of the chart", "seconds", SPANS, choice.seconds),
    ),
    plot({ samples, lanes, from, now, outages, width, height, pointer: choice.pointer }),
    note && html("p", { class: "faint" }, note),
  );
}

function ofServers(fleet, samples, images) {
  if (!fleet) return { legend: [], lanes: [] };
  // The revision that came first lies lowest.
  const revisions = [
    ...new Set(samples.flatMap((sample) => sample.revisions.map(({ revision }) => revision).reverse())),
  ];
  const painted = paints(fleet, revisions);
  const layers = (state) =>
    revisions.map((revision) => ({
      name: revision,
      paint: painted.get(revision),
      valueOf: (sample) => sample.revisions.find((one) => one.revision === revision)?.[state] ?? 0,
    }));
  const entry = (revision) => [
    painted.get(revision),
    html("code", {}, revision),
    ` ${imagesOf(revision, fleet, images)}`,
    html("span", { class: "faint" }, ` ${roleOf(revision, fleet)}`),
  ];
  return {
    legend: [...revisions.map(entry), ["floor", "floor"]],
    lanes: [
      { title: "Ready", share: 0.58, layers: layers("ready"), floorOf: (sample) => sample.floor },
      { title: "Allocated", share: 0.42, layers: layers("allocated") },
    ],
  };
}

function ofInstances(nodes) {
  const layer = (name, paint, field) => ({ name, paint, valueOf: (sample) => sample.instances?.[field] ?? 0 });
  const instances = isGroup(nodes)
    ? [layer("outdated", "older-0", "outdated"), layer("up to date", "target", "upToDate")]
    : [layer("draining", "older-0", "draining"), layer("drained", "older-2", "drained"), layer("open", "target", "open")];
  const matches = [layer("matches", "older-1", "matches")];
  return {
    legend: [...instances, ...matches].map(({ paint, name }) => [paint, name]),
    lanes: [
      { title: isGroup(nodes) ? "Instances" : "Nodes", share: 0.58, layers: instances },
      { title: "Matches waited for", share: 0.42, layers: matches },
    ],
  };
}
