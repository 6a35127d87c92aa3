package dev.rollstream.audit;

import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.SignalState;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of an audit's timeline.
 *
 * @param sequence of the first journal entry behind it
 * @param text what happened, for people; it can hold any character that a user or the cluster wrote
 * @param detail the same for programs, for the types that have more to say
 */
public record AuditEvent(
        Instant at,
        long sequence,
        Type type,
        String text,
        @Nullable Detail detail) {
    public enum Type {
        /** The journal begins, begins again, or has a gap, or its decider version changes. */
        JOURNAL,
        EDIT,
        /** An operator's order. */
        ORDER,
        /** A canary step began, reached its share or ended, a wait for the checks or a probation began, or a fetch moved on. */
        STEP,
        /** The answer of a check or a webhook, or a change in what those mean. */
        SIGNAL,
        /** How the target's servers have ended, beside the stable revision's. */
        EVIDENCE,
        /** A rollback began or ended. */
        ROLLBACK,
        /** A revision was kept for old clients, or was closed to them. */
        PROTOCOL,
        SERVERS,
        /** As SERVERS, with a failure among the changes. */
        FAILURE,
        SET,
        NODE,
        /** A poll showed a change in an Auto Scaling group. */
        GROUP,
        /** The view became stale, fresh, whole or partial. */
        VIEW,
        PHASE,
        COMMAND,
        /** A run of routine scaling steps, and what the servers did meanwhile. */
        SCALING,
        /** An answer that is not shown with its command. */
        RESULT,
        LIFELINE
    }

    /** The names of these records' components are the field names of {@code audit -o json}. */
    public sealed interface Detail
            permits Spec, NodeSpec, Given, Signal, GroupChange, State, Order, Answer, Scaling, ServerChanges {}

    /** The spec after an edit. */
    public record Spec(FleetRolloutState spec) implements Detail {}

    public record NodeSpec(NodeRolloutState spec) implements Detail {}

    public record Given(OperatorOrder order) implements Detail {}

    public record Signal(SignalState signal) implements Detail {}

    public record State(RolloutState state) implements Detail {}

    /** A command, with a null result when none came. */
    public record Order(Command command, @Nullable CommandResult result) implements Detail {
        /** Ingest, which takes the requests for snapshots, gives no answers. */
        public boolean lacksAnswer() {
            return result == null && command.getAction().getChore() != Chore.RESEND_SNAPSHOTS;
        }

        /** A refusal is ordinary, since players change the fleet while a command travels. */
        boolean hasFailed() {
            return result == null
                    ? lacksAnswer()
                    : !Set.of(Outcome.APPLIED, Outcome.UNCHANGED, Outcome.REFUSED)
                            .contains(result.getOutcome());
        }
    }

    public record Answer(CommandResult result) implements Detail {}

    /** The fewest, most and last replicas are those that the steps asked for. */
    public record Scaling(
            Instant until,
            String set,
            int steps,
            int refused,
            int fewestReplicas,
            int mostReplicas,
            int lastReplicas,
            @Nullable ServerChanges servers)
            implements Detail {}

    /** Whether it is a turn of the rollout, or of what it rests on, and not a detail of the work. */
    public boolean isMilestone() {
        return switch (type) {
            case SERVERS, FAILURE, SET, COMMAND, SCALING, RESULT -> false;
            case GROUP -> detail instanceof GroupChange change && change.isMilestone();
            default -> true;
        };
    }

    static AuditEvent of(JournalEntry entry, Type type, String text) {
        return new AuditEvent(entry.getAt(), entry.getSequence(), type, text, null);
    }

    static AuditEvent of(Instant at, long sequence, ServerChanges changes) {
        String over =
                changes.until().minusSeconds(1).isBefore(at) ? "" : "over " + Wording.span(at, changes.until()) + ", ";
        return new AuditEvent(
                at, sequence, changes.hasFailure() ? Type.FAILURE : Type.SERVERS, over + changes.text(), changes);
    }

    AuditEvent with(Detail more) {
        return new AuditEvent(at, sequence, type, text, more);
    }
}
