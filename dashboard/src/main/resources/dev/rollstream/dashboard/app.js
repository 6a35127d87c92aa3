import { load, recall } from "./api.js";
import { detail } from "./detail.js";
import { html, render } from "./dom.js";
import { badge, doubts } from "./liveness.js";
import { overview } from "./overview.js";
import { changePlace, isInUse } from "./place.js";
import { unanswered } from "./summary.js";
import { waves } from "./waves.js";

const REFRESH_MILLIS = 1000;
/** The list is sent whole, so a long one is asked for less often. */
const MILLIS_PER_LISTED = 5;
const [page, notices, liveness, filter] = ["page", "notices", "liveness", "filter"].map((id) =>
  document.getElementById(id),
);

/**
 * What the viewer has chosen: the overview's group, the timeline's events, the chart's length in seconds (0 fits the
 * release), the place pointed at on it, and the command that was copied.
 */
const choice = { group: null, events: "milestones", seconds: 0, pointer: null, copied: null };
/** What was last drawn of the lists that stand still while they are in use: the cards' order, and the audit. */
const held = { order: [], audit: null };
/** The last good answer for this address, which stays on the screen when later ones fail. */
let shown = null;
let failure = null;
let loading = true;
let round = 0;
let timer;

const route = () => location.hash.replace(/\?.*/, "").replace(/^#\/*|\/+$/g, "");

async function refresh() {
  clearTimeout(timer);
  const thisRound = ++round;
  const loaded = await load(route(), choice.seconds);
  if (thisRound !== round) return;
  ({ answer: shown, failure } = loaded);
  loading = false;
  const listed = shown?.rollouts?.length ?? 0;
  if (!document.hidden) timer = setTimeout(refresh, Math.max(REFRESH_MILLIS, listed * MILLIS_PER_LISTED));
  draw();
}

function draw() {
  const found = shown || failure ? doubts(shown, failure) : [];
  const outdated = Boolean(failure) || found.some(({ tone }) => tone === "bad");
  render(liveness, badge(shown, found, loading));
  render(
    notices,
    found.map(({ tone, title, text }) => html("p", { class: `notice ${tone}` }, html("strong", {}, title), " ", text)),
  );
  page.classList.toggle("outdated", outdated);
  filter.hidden = Boolean(route());
  document.title = shown?.rollout ? `${shown.rollout.name} · rollstream` : "rollstream";
  if (!shown) {
    render(page, failure?.status === 404 && html("p", { class: "empty" }, failure.message));
  } else if (shown.releases) {
    render(page, waves(shown.releases, Date.parse(shown.view.now)));
  } else if (shown.rollouts) {
    const still = outdated || loading || isInUse(page.querySelector(".cards"));
    render(page, overview(shown, filter.value, choice.group, still ? held.order : []));
    held.order = [...page.querySelectorAll(".card")].map((card) => card.dataset.key);
  } else {
    if (!held.audit || held.audit.loading || !isInUse(page.querySelector(".timeline ol"))) held.audit = shown.audit;
    const briefing = failure ? unanswered(shown.briefing) : shown.briefing;
    const drawIn = (chartSize) => render(page, detail({ ...shown, briefing }, choice, held.audit, chartSize));
    // The chart is drawn in pixels, and only learns its size by being on the page.
    if (!page.querySelector(".chart")) drawIn({ width: 600, height: 300 });
    drawIn(page.querySelector(".chart").getBoundingClientRect());
  }
}

/** A finger leaves the page each time that it is lifted, so what it pointed at stays until it touches elsewhere. */
function point(event) {
  const left = event.type === "pointerleave";
  if (left && event.pointerType !== "mouse") return;
  const chart = left ? null : event.target.closest(".chart");
  const pointer = chart ? event.clientX - chart.getBoundingClientRect().left : null;
  if (pointer === choice.pointer) return;
  choice.pointer = pointer;
  draw();
}

function sortAgain() {
  held.order = [];
  draw();
}

function choose({ target }) {
  const { group, events, newer, seconds, copy } = target.dataset;
  if (group) {
    choice.group = group === choice.group ? null : group;
    sortAgain();
  } else if (events || newer) {
    choice.events = events ?? choice.events;
    held.audit = null;
    draw();
    page.querySelector(".timeline ol").scrollTop = 0;
  } else if (seconds) {
    choice.seconds = Number(seconds);
    draw();
    refresh();
  } else if (copy) {
    // navigator.clipboard is missing on a page that is served over plain HTTP.
    getSelection().selectAllChildren(target.previousSibling);
    choice.copied = document.execCommand("copy") ? copy : null;
    draw();
  }
}

function navigate() {
  const restorePlace = changePlace();
  shown = recall(route());
  if (failure?.status === 404) failure = null;
  choice.pointer = choice.copied = held.audit = null;
  loading = true;
  render(page);
  draw();
  restorePlace();
  refresh();
}

for (const type of ["pointerdown", "pointermove", "pointerleave"]) page.addEventListener(type, point);
page.addEventListener("click", choose);
filter.addEventListener("input", sortAgain);
addEventListener("resize", draw);
addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", refresh);
navigate();
