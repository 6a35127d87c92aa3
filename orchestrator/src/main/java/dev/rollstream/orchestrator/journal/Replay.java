package dev.rollstream.orchestrator.journal;

import dev.rollstream.orchestrator.fleet.Decider;
import dev.rollstream.orchestrator.fleet.Decision;
import dev.rollstream.orchestrator.fleet.Summary;
import dev.rollstream.orchestrator.wire.Commands;
import dev.rollstream.orchestrator.wire.Inputs;
import dev.rollstream.orchestrator.wire.Summaries;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.JournalEntry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Folds a journal again, decides again wherever a decision was recorded, and compares.
 *
 * <p>It keeps one summary for each rollout. Wherever that summary cannot be known (at a start that retention has cut,
 * after a gap, after another decider version's entries) it compares nothing until the next checkpoint.
 */
public final class Replay {
    /** Hears of what cannot be compared, as it is met. */
    public interface Notes {
        void gap(Gap gap);

        void notCompared(ForeignDecision decision);
    }

    /** The entry {@code found} came where {@code expected} was due. */
    public record Gap(RolloutKey rollout, Instant at, long expected, long found) {}

    /** What another decider version decided. */
    public record ForeignDecision(
            RolloutKey rollout, Instant at, long sequence, int deciderVersion, DecisionRecord decision) {}

    private static final class Track {
        private final Tally tally = new Tally();
        private @Nullable Summary summary;
        private long nextSequence;

        Track(long firstSequence) {
            nextSequence = firstSequence;
        }
    }

    private final Notes notes;
    private final Map<RolloutKey, Track> tracks = new HashMap<>();

    public Replay(Notes notes) {
        this.notes = notes;
    }

    /** Takes each rollout's entries in order. After a difference, that rollout's later entries mean nothing. */
    public Optional<Difference> accept(RolloutKey key, JournalEntry entry) {
        Track track = tracks.computeIfAbsent(key, first -> new Track(entry.getSequence()));
        follow(key, track, entry);
        if (entry.getDeciderVersion() != Decider.VERSION) {
            passOverForeign(key, track, entry);
            return Optional.empty();
        }
        try {
            return replay(key, track, entry);
        } catch (RuntimeException e) {
            // The same code once got through this entry, so either the entry or the code has changed.
            return Optional.of(Difference.failure(key, entry, e));
        }
    }

    /** What has been compared so far, in the order of the keys. */
    public Map<RolloutKey, Tally> tallies() {
        Map<RolloutKey, Tally> tallies = new TreeMap<>(Comparator.comparing(RolloutKey::toString));
        tracks.forEach((key, track) -> tallies.put(key, track.tally));
        return tallies;
    }

    private void follow(RolloutKey key, Track track, JournalEntry entry) {
        if (entry.getSequence() == 0) {
            track.summary = null;
        } else if (entry.getSequence() != track.nextSequence) {
            track.summary = null;
            track.tally.countGap();
            notes.gap(new Gap(key, entry.getAt(), track.nextSequence, entry.getSequence()));
        }
        track.nextSequence = entry.getSequence() + 1;
    }

    private void passOverForeign(RolloutKey key, Track track, JournalEntry entry) {
        track.summary = null;
        track.tally.countOtherVersion();
        DecisionRecord decision = entry.getDecision();
        if (decision != null
                && (!decision.getCommands().isEmpty() || decision.getState() != null || decision.getTombstone())) {
            notes.notCompared(
                    new ForeignDecision(key, entry.getAt(), entry.getSequence(), entry.getDeciderVersion(), decision));
        }
    }

    private static Optional<Difference> replay(RolloutKey key, Track track, JournalEntry entry) {
        Summary summary = track.summary;
        FleetSummary checkpoint = entry.getCheckpoint();
        DecisionRecord recorded = entry.getDecision();
        if (summary == null && checkpoint == null) {
            track.tally.countWithoutCheckpoint();
            return Optional.empty();
        }
        track.tally.countReplayed();
        if (summary == null) {
            track.summary = Summaries.fromAvro(Objects.requireNonNull(checkpoint));
        } else if (checkpoint != null) {
            track.tally.countCheckpoint();
            return Difference.ofCheckpoints(key, entry, checkpoint, Summaries.toAvro(key, summary));
        } else if (recorded != null) {
            Decision decision = Decider.decide(summary, entry.getAt().toEpochMilli());
            track.summary = decision.next();
            track.tally.countDecision(recorded.getCommands().size());
            return Difference.ofDecisions(key, entry, recorded, Commands.toAvro(key, decision));
        } else {
            track.summary = Inputs.of(entry).map(summary::fold).orElse(summary);
        }
        return Optional.empty();
    }
}
