// The first screen of a rollout: are players all right, what is serving, and what is to be done now.

import { html } from "./dom.js";
import { nodeFigures, subjectOf } from "./nodes.js";
import { ago, count, number, urgencyTone } from "./words.js";

const MOST_CAUSES = 3;

export function summary({ rollout, briefing, words }, now, copied) {
  const { urgency, players, problem, serving, next, command } = briefing;
  const tone = urgencyTone(urgency);
  const message = restOf(rollout.message, problem);
  return html(
    "section",
    { class: `panel summary ${tone}`, "data-key": "summary" },
    html(
      "dl",
      { class: "answers" },
      answer("Players", "players", presentAndPast(players)),
      problem && answer("Problem", "problem", problem),
      answer("Do now", "next", next, command && copyable(command, copied)),
      answer("Serving", "serving", serving),
      words?.change && answer(isRejected(rollout.fleet) ? "Rejected" : "Change", "change", words.change),
      words?.deaths && answer("Crashes", "deaths", deaths(rollout.fleet.deaths, words, now)),
      answer("Rollout", "progress", message !== "" && html("p", { class: "message" }, message), html("p", { class: "remark" }, remarks(rollout, now))),
    ),
    html("dl", { class: "figures" }, figures(rollout, urgency).map(figure)),
  );
}

/** rollstream words every other doubt itself. That it does not answer, only the page can say. */
export const unanswered = ({ players, serving }) => {
  const lastSeen = (text) => text.replace(/^(Not known\. )?(Last seen: )?/, "Last seen: ");
  return {
    urgency: "ACT",
    players: `Not known. ${lastSeen(players)}`,
    serving: lastSeen(serving),
    problem: "This page gets no new state from rollstream. If rollstream is down, rollouts stand still, and running matches go on.",
    next: "Check that rollstream and Kafka are running, and that this browser can reach rollstream.",
  };
};

/** What was last seen is no verdict on the present, so it does not get the verdict's colour. */
function presentAndPast(players) {
  const at = players.indexOf("Last seen: ");
  return at < 0 ? players : [players.slice(0, at), html("span", { class: "past" }, players.slice(at))];
}

/** The clauses that the problem does not quote, as `rollstream status` has them. */
const restOf = (message, problem) => message.split("; ").filter((clause) => !problem?.includes(clause)).join("; ");

const copyable = (command, copied) =>
  html(
    "div",
    { class: "copyable" },
    html("code", { class: "command" }, unbroken(command)),
    html("button", { type: "button", "data-copy": command }, copied === command ? "Copied" : "Copy"),
  );

const isRejected = ({ change, release }) => release?.rollback?.rejectedRevision === change.toRevision;

/** A line that broke after a dash would make two flags of one. */
const unbroken = (command) => command.split(/( )/).map((word) => (word === " " ? word : html("span", {}, word)));

const answer = (label, name, ...content) =>
  html("div", { class: name, "data-key": name }, html("dt", {}, label), html("dd", {}, content));

function deaths({ since, causes }, words, now) {
  const cause = ({ revision, servers, matches, lastServer, lastAt }, index) =>
    html(
      "li",
      {},
      html("strong", {}, words.causes[index]),
      ` · ${count(servers, "server")} of `,
      html("code", {}, revision),
      `, ${number(matches)} mid-match · the latest was `,
      html("code", {}, lastServer),
      `, ${ago(lastAt, now)}`,
    );
  const more = causes.length - MOST_CAUSES;
  return [
    `${words.deaths}, the first ${ago(since, now)}`,
    html(
      "ul",
      {},
      causes.slice(0, MOST_CAUSES).map(cause),
      more > 0 && html("li", {}, `${count(more, "earlier cause")} in `, html("code", {}, "rollstream status")),
    ),
  ];
}

function remarks({ fleet, nodes, observedGeneration }, now) {
  const startedAt = (fleet ?? nodes)?.startedAt;
  const begun = Date.parse(startedAt) > 0;
  const rollback = fleet?.release?.rollback;
  const covers = rollback?.evidence?.target ? " since the rejected release began" : "";
  const parts = [
    nodes && `${nodes.following ? "Follows" : "Rolls"} the ${subjectOf(nodes)}`,
    `Generation ${observedGeneration}`,
    rollback ? `rolled back ${ago(rollback.at, now)}` : begun && `began ${ago(startedAt, now)}`,
    begun && fleet && `fewest Ready ${number(fleet.lowestReady)}${covers}`,
    nodes?.suspended && "AZRebalance is suspended",
    nodes?.refreshSuspended && "InstanceRefresh is suspended",
    nodes?.foreignStandby.length > 0 && `left in someone else's Standby: ${nodes.foreignStandby.join(", ")}`,
    fleet?.autoscalerProblem && `autoscaler: ${fleet.autoscalerProblem}`,
    fleet?.closedJoins && `closed servers gained players ${count(fleet.closedJoins.count, "time")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function figures({ fleet, nodes }, urgency) {
  if (fleet) {
    return [
      ["Ready", fleet.readyReplicas, fleet.readyReplicas === 0 && urgency === "ACT"],
      ["Floor", fleet.floor],
      ["Allocated", fleet.allocatedReplicas],
      ["Desired", fleet.desired],
    ];
  }
  return nodes ? nodeFigures(nodes) : [];
}

const figure = ([label, value, alarming]) =>
  html("div", {}, html("dt", {}, label), html("dd", { class: alarming ? "bad toned" : null }, number(value)));
