// Stacked areas in lanes that share a time axis. They are drawn in steps: a count holds until the next state.

import { svg } from "./dom.js";
import { clock, day, number, phaseName, sum } from "./words.js";

const TICK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800];

export function plot({ samples, lanes, from, now, outages, width, height, pointer }) {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [left, right, bottom] = [3.4 * rem, width - 1, height - 2.3 * rem];
  const x = (time) => round(left + ((right - left) * (Math.min(now, Math.max(from, time)) - from)) / (now - from));
  const spans = samples.map((sample, index) => ({
    sample,
    x0: x(sample.at),
    x1: x(samples[index + 1]?.at ?? now),
  }));
  const pointed = pointer === null ? null : spans.find(({ x0, x1 }) => x0 <= pointer && pointer < x1);
  const unknown = outages.map((outage) => ({ x0: x(outage.from), x1: Math.max(x(outage.until), x(outage.from) + 1) }));
  const measured = !unknown.some(({ x0, x1 }) => x0 <= pointer && pointer < x1);
  const frame = { rem, left, right, spans, unknown, pointed: measured ? pointed?.sample : null };
  const pointedTime = from + ((pointer - left) / (right - left)) * (now - from);

  return svg(
    "svg",
    { class: "chart", role: "img", "aria-label": `${lanes.map(({ title }) => title).join(" and ")}, over time` },
    svg(
      "pattern",
      { id: "hatch", width: 8, height: 8, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
      svg("rect", { width: 8, height: 8 }),
      svg("line", { y2: 8 }),
    ),
    lanes.map((one, index) => {
      const top = bottom * sum(lanes.slice(0, index), ({ share }) => share);
      return lane(one, top, top + bottom * one.share, frame);
    }),
    runs(spans, (sample) => sample.phase).map(({ value, x0, x1 }) =>
      svg(
        "rect",
        { class: `phase ${value}`, x: x0, width: x1 - x0, y: bottom + 0.4 * rem, height: 0.35 * rem },
        svg("title", {}, phaseName(value)),
      ),
    ),
    hatches(unknown, bottom + 0.35 * rem, bottom + 0.8 * rem),
    svg("text", { x: left - 0.4 * rem, y: bottom + 0.85 * rem, "text-anchor": "end", class: "caption" }, "phase"),
    pointed
      ? [
          svg("line", { class: "cursor", x1: pointer, x2: pointer, y1: 2 * rem, y2: bottom + 0.75 * rem }),
          svg(
            "text",
            { class: "reading", x: pointer, y: height - 0.3 * rem, "text-anchor": pointer > width / 2 ? "end" : "start" },
            `${clock(pointedTime)} · ${measured ? phaseName(pointed.sample.phase) : "not measured"}`,
          ),
        ]
      : ticks(from, now, (right - left) / (6.5 * rem))
          .filter(({ time }) => x(time) < right - 2 * rem)
          .map(({ time, label }) => svg("text", { x: x(time), y: height - 0.3 * rem, "text-anchor": "middle" }, label)),
  );
}

function lane({ title, layers, floorOf }, top, bottom, { rem, left, right, spans, unknown, pointed }) {
  const upTo = (end) => (sample) => sum(layers.slice(0, end), ({ valueOf }) => valueOf(sample));
  const total = upTo(layers.length);
  const highest = Math.max(1, ...spans.map(({ sample }) => Math.max(total(sample), floorOf?.(sample) ?? 0)));
  const step = roundStep(highest / Math.max(2, (bottom - top) / (3.5 * rem)));
  const levels = Math.ceil(highest / step);
  const y = (value) => round(bottom - ((bottom - top - 2.4 * rem) * value) / (levels * step));
  const edge = (valueOf) => spans.flatMap(({ sample, x0, x1 }) => [x0, x1].map((x) => `${x},${y(valueOf(sample))}`));
  // A phone has no room for the names, which the legend has.
  const named = ({ name, paint }) => (right < 36 * rem ? svg("tspan", { class: `mark ${paint}` }, "■ ") : `${name}: `);
  const reading = pointed && [
    ...layers.filter(({ valueOf }) => valueOf(pointed) > 0).map((layer) => [named(layer), number(layer.valueOf(pointed))]),
    ...(floorOf ? [`floor: ${number(floorOf(pointed))}`] : []),
  ];
  return svg(
    "g",
    { "data-lane": title },
    svg(
      "text",
      { y: top + 1.55 * rem },
      svg("tspan", { class: "title" }, pointed ? `${title} ${number(total(pointed))}` : title),
      reading?.map((part) => svg("tspan", { class: "reading", dx: rem }, part)),
    ),
    Array.from({ length: levels + 1 }, (_, level) => level * step).map((value) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 0.4 * rem, y: y(value) + (value ? 0.28 * rem : 0), "text-anchor": "end" }, number(value)),
    ]),
    layers.map(({ paint }, index) =>
      svg("polygon", { class: `area ${paint}`, points: [...edge(upTo(index + 1)), ...edge(upTo(index)).reverse()].join(" ") }),
    ),
    floorOf && svg("polyline", { class: "floor", points: edge(floorOf).join(" ") }),
    hatches(unknown, top + 2.2 * rem, bottom),
  );
}

/** They hide what is under them, which is only the last state drawn out. */
const hatches = (unknown, top, bottom) =>
  unknown.map(({ x0, x1 }) => svg("rect", { class: "unknown", x: x0, width: x1 - x0, y: top, height: bottom - top }));

/** Joins neighbouring spans that have the same value. */
function runs(spans, valueOf) {
  const joined = [];
  for (const { sample, x0, x1 } of spans) {
    const value = valueOf(sample);
    if (joined.at(-1)?.value === value) joined.at(-1).x1 = x1;
    else joined.push({ value, x0, x1 });
  }
  return joined;
}

/** Round times by the viewer's clock. */
function ticks(from, to, most) {
  const step = 1000 * (TICK_SECONDS.find((seconds) => (to - from) / (1000 * seconds) <= most) ?? TICK_SECONDS.at(-1));
  const offset = new Date(to).getTimezoneOffset() * 60_000;
  const found = [];
  for (let time = Math.ceil((from - offset) / step) * step + offset; time <= to; time += step) {
    const short = step < 60_000 ? clock(time) : clock(time).slice(0, 5);
    found.push({ time, label: short === "00:00" ? day(time) : short });
  }
  return found;
}

function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

const round = (pixels) => Math.round(pixels * 10) / 10;
