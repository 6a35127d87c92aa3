package dev.rollstream.audit;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the person on call needs first: are players all right, what is serving, and what is to be done now. Both
 * {@code status} and the dashboard show this. The names of the components are field names of the dashboard's API.
 *
 * <p>Any of the texts can quote what a user or the cluster wrote.
 *
 * @param problem null when nothing is wrong
 * @param command one that does what {@code next} says, and can be pasted into a shell
 */
public record Briefing(
        Urgency urgency,
        String players,
        String serving,
        @Nullable String problem,
        String next,
        @Nullable String command) {
    public enum Urgency {
        OK,
        /** Something is wrong or waits for a person, and players do not feel it yet. */
        WATCH,
        /** Players are being hurt, or no one can tell whether they are. */
        ACT
    }

    public static Briefing of(RolloutState state, Instant now) {
        return state.getFresh()
                ? asPublished(state, now)
                : ofOutdated(state, now, "events from the cluster do not reach rollstream");
    }

    /** For a reader who knows that newer states may be missing. {@code why} is a clause. */
    public static Briefing ofOutdated(RolloutState state, Instant now, String why) {
        Briefing last = asPublished(state, now);
        return new Briefing(
                Urgency.ACT,
                "Not known. Last seen: " + last.players,
                "Last seen: " + last.serving,
                "These figures may be old, since " + why + ". Rollouts stand still, and running matches go on.",
                "Check that rollstream's services and Kafka are running, and can reach the cluster. Run this in one of their pods:",
                "rollstream doctor");
    }

    /** The clauses of a state's message that {@code problem} does not quote. The dashboard's summary.js does the same. */
    public String restOf(String message) {
        return Stream.of(message.split("; ", -1))
                .filter(clause -> problem == null || !problem.contains(clause))
                .collect(Collectors.joining("; "));
    }

    private static Briefing asPublished(RolloutState state, Instant now) {
        var commands = new NextCommands(
                new RolloutKey(state.getCluster(), state.getKind(), state.getNamespace(), state.getName()));
        FleetStatus fleet = state.getFleet();
        NodeStatus nodes = state.getNodes();
        if (fleet != null) {
            var answers = new FleetAnswers(state, fleet, now);
            return answers.briefing(new FleetAdvice(answers, commands).first());
        } else if (nodes != null) {
            return NodeAnswers.briefing(state, nodes);
        }
        return new Briefing(
                Urgency.ACT,
                "Not known.",
                "Not known.",
                state.getMessage(),
                "Take back the last change to the spec, or the last upgrade. The orchestrator's log has the error.",
                null);
    }
}
