package dev.rollstream.notifier.message;

import static dev.rollstream.core.rollout.Plural.count;
import static dev.rollstream.core.rollout.Plural.matches;

import dev.rollstream.audit.NextCommands;
import dev.rollstream.schemas.avro.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Words the news of a NodeRollout. {@code message} is that of its status. */
record NodeRunReports(NodeStatus nodes, String message, NextCommands commands) {
    private static final int MOST_NAMED = 10;

    Report of(NotificationType type) {
        String subject = nodes.getNodeSelector() == null
                ? "the group " + nodes.getAsgName()
                : "the nodes of " + nodes.getNodeSelector();
        return switch (type) {
            case STARTED -> report("Work on " + subject + " has started.", "watch");
            case WAITING -> report("Work on " + subject + " is paused until spec.paused is false.", "status");
            case STABLE -> report("Work on " + subject + " is complete.", "audit");
            case OVERDUE -> report("It has " + matches(nodes.getOverdue()) + " past the close-by.", "status");
            case STALLED, ROLLED_BACK, TEST -> report(Report.STALLED, "status");
        };
    }

    private Report report(String summary, String verb) {
        List<String> evidence = new ArrayList<>(List.of(
                message,
                "%s outdated, %s draining, %s replaced"
                        .formatted(nodes.getOutdated(), nodes.getDraining(), nodes.getReplaced())));
        nodes.getWorking().stream()
                .filter(row -> row.getOverdue() > 0)
                .limit(MOST_NAMED)
                .forEach(row -> evidence.add(Objects.toString(row.getNode(), row.getInstanceId()) + " has "
                        + matches(row.getOverdue()) + " overdue"));
        String players = nodes.getMatches() == 0
                ? "No match is on a node that is being drained."
                : "It waits for " + matches(nodes.getMatches()) + " on " + count(nodes.getDraining(), "draining node")
                        + ", and ends none.";
        return new Report(summary, evidence, players, commands.of(verb));
    }
}
