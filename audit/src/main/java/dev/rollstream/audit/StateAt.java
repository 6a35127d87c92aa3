package dev.rollstream.audit;

import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.NodeSummary;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Finds, in one rollout's journal, the state that stood published at a moment. */
public final class StateAt {
    public sealed interface Finding {}

    /** {@code unattended} if the moment is in an outage, so that the state is only the last before it. */
    public record Found(RolloutState state, boolean unattended) implements Finding {}

    /** The rollout was first seen, or first had a state, only at {@code until}; null if it has had none. */
    public record NotYet(@Nullable Instant until) implements Finding {}

    public record Deleted(Instant at) implements Finding {}

    /** Retention or a gap has taken the entries. The state is known again from {@code until}; null if never. */
    public record Lost(@Nullable Instant until) implements Finding {}

    private final Instant moment;
    private Finding finding = new Lost(null);
    private long nextSequence;
    private boolean unattended;

    public StateAt(Instant moment) {
        this.moment = moment;
    }

    /** Returns whether it needs more entries. Only decisions and checkpoints have times that come in order. */
    public boolean accept(JournalEntry entry) {
        if (entry.getSequence() == 0 && finding instanceof Lost && nextSequence == 0) {
            finding = new NotYet(null);
        } else if (entry.getSequence() != 0 && entry.getSequence() != nextSequence) {
            finding = new Lost(null);
        }
        nextSequence = entry.getSequence() + 1;
        Instant outageSince = entry.getUnattendedSince();
        unattended |= outageSince != null
                && outageSince.isBefore(moment)
                && entry.getAt().isAfter(moment);
        DecisionRecord decision = entry.getDecision();
        FleetSummary fleet = entry.getCheckpoint();
        NodeSummary nodes = entry.getNodeCheckpoint();
        if (decision == null && fleet == null && nodes == null) {
            return true;
        }
        RolloutState state = publishedIn(entry);
        long goneSince = fleet != null ? fleet.getGoneSince() : nodes != null ? nodes.getGoneSince() : 0;
        if (entry.getAt().isAfter(moment)) {
            return lookBack(entry, state);
        }
        if (state != null) {
            finding = new Found(state, false);
        } else if (decision != null && decision.getTombstone()) {
            finding = new Deleted(entry.getAt());
        } else if (goneSince != 0) {
            finding = new Deleted(Instant.ofEpochMilli(goneSince));
        } else if (decision == null && !(finding instanceof Deleted)) {
            finding = new NotYet(null);
        }
        return true;
    }

    public Finding finding() {
        return finding instanceof Found found ? new Found(found.state(), unattended) : finding;
    }

    /** The state that a decision published, or that a checkpoint of either kind holds. */
    static @Nullable RolloutState publishedIn(JournalEntry entry) {
        if (entry.getDecision() != null) {
            return entry.getDecision().getState();
        } else if (entry.getCheckpoint() != null) {
            return entry.getCheckpoint().getPublished();
        }
        return entry.getNodeCheckpoint() == null
                ? null
                : entry.getNodeCheckpoint().getPublished();
    }

    /** A later checkpoint can still hold the state that stood at the moment. */
    private boolean lookBack(JournalEntry entry, @Nullable RolloutState state) {
        if (finding instanceof Found || finding instanceof Deleted) {
            return false;
        } else if (state == null) {
            return true;
        } else if (entry.getDecision() == null && !state.getUpdatedAt().isAfter(moment)) {
            finding = new Found(state, false);
        } else {
            finding = finding instanceof Lost ? new Lost(state.getUpdatedAt()) : new NotYet(state.getUpdatedAt());
        }
        return false;
    }
}
