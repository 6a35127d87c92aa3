import { chartPanel } from "./chart.js";
import { html } from "./dom.js";
import { evidence } from "./evidence.js";
import { nodePanels } from "./nodes.js";
import { steps } from "./steps.js";
import { summary } from "./summary.js";
import { tablePanel } from "./table.js";
import { timeline } from "./timeline.js";
import { followsOthers, wavesLink } from "./waves.js";
import { ago, number, paints, pill, pills, place, roleOf, secondsSince, span, swatch } from "./words.js";

export function detail(shown, choice, heldAudit, chartSize) {
  const { rollout, view, audit } = shown;
  const now = Date.parse(view.now);
  return [
    html("div", { class: "headline" }, html("h1", {}, rollout.name), shown.briefing.urgency === "ACT" && pill("bad urgent", "Act now"), pills(rollout, view, shown.briefing.urgency).reverse(), followsOthers(rollout) && wavesLink(), place(rollout)),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        { class: "stack" },
        summary(shown, now, choice.copied),
        chartPanel(shown, choice, chartSize),
        steps(rollout, now),
        rollout.fleet && evidence(rollout.fleet),
        rollout.fleet?.release?.kept?.length > 0 && keptProtocols(rollout.fleet.release.kept, now),
        rollout.fleet?.overdue > 0 && overdue(rollout.fleet, now),
        rollout.fleet && revisions(rollout.fleet),
        rollout.nodes && nodePanels(rollout.nodes, now),
      ),
      timeline(heldAudit, audit, choice.events, now),
    ),
  ];
}

function revisions(fleet) {
  const painted = paints(fleet);
  const counted = (title, state) => [title, "number", (one) => number(one[state])];
  const template = ({ images, changeCause }) => [
    images.map((image) => html("div", {}, image)),
    changeCause && html("div", { class: "faint" }, changeCause),
  ];
  return tablePanel("Revisions", fleet.revisions, [
    ["Revision", null, ({ revision }) => [swatch(painted.get(revision)), html("code", {}, revision)]],
    ["Role", null, ({ revision }) => roleOf(revision, fleet)],
    counted("Ready", "ready"),
    counted("Allocated", "allocated"),
    counted("Reserved", "reserved"),
    counted("Booting", "booting"),
    counted("Leaving", "leaving"),
    ["Images and change cause", "prose", template],
  ]);
}

function keptProtocols(kept, now) {
  const closes = ({ closesAt, closedBecause }) =>
    closedBecause ? `closed: ${closedBecause}` : `in ${span(-secondsSince(closesAt, now))}, if no player comes`;
  return tablePanel("Kept for old clients", kept, [
    ["Protocol", null, ({ protocol }) => protocol],
    ["Revision", null, ({ revision }) => html("code", {}, revision)],
    ["Buffer", "number", ({ buffer }) => number(buffer)],
    ["Ready", "number", ({ ready }) => number(ready)],
    ["In play", "number", ({ inPlay }) => number(inPlay)],
    ["Last allocation", null, ({ lastAllocationAt: at }) => (at ? ago(at, now) : "–")],
    ["Closes", "prose", closes],
  ]);
}

function overdue({ overdue: all, overdueMatches: named }, now) {
  return tablePanel(`Overdue matches${all > named.length ? ` (${named.length} of ${number(all)})` : ""}`, named, [
    ["Server", null, ({ server }) => html("code", {}, server)],
    ["Reason", null, ({ reason }) => reason],
    ["Overdue by", "number", ({ closeBy }) => span(secondsSince(closeBy, now))],
  ]);
}
