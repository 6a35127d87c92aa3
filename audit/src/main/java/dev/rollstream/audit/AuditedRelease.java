package dev.rollstream.audit;

import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rollout of one revision. The names of the components are field names of {@code audit -o json}.
 *
 * @param lowestReady the fewest Ready servers from the start until the last old idle server went, or its rollback was done
 * @param replacedAt when the last old idle server had gone; null if it has not, or the journal does not show when
 * @param completedAt when the last old match had ended too; null likewise
 * @param phase RolledBack if it was, or the furthest that it came: Complete, Draining, or else its last phase
 * @param endedAt when another revision became the target, or the rollout was deleted
 * @param evidence the last while it was being judged; null if the journal has none
 */
public record AuditedRelease(
        String revision,
        List<String> images,
        Instant startedAt,
        int readyAtStart,
        int lowestReady,
        @Nullable Instant replacedAt,
        @Nullable Instant completedAt,
        Phase phase,
        @Nullable Instant endedAt,
        @Nullable Evidence evidence) {

    /** When the first state that is seen is much later than the start, what it shows may have been so for long. */
    static AuditedRelease first(RolloutState state, FleetStatus fleet) {

        boolean seenFromStart =
                state.getUpdatedAt().isBefore(fleet.getStartedAt().plusSeconds(1));
        Phase phase = seenFromStart ? Phase.Progressing : phaseOfTarget(state, fleet);
        return new AuditedRelease(
                        fleet.getTargetRevision(),
                        List.of(),
                        fleet.getStartedAt(),
                        fleet.getReadyAtStart(),
                        0,
                        null,
                        null,
                        phase,
                        null,
                        null)
                .seeing(state, fleet);
    }

    boolean isOf(FleetStatus fleet) {
        return endedAt == null && revision.equals(fleet.getTargetRevision()) && startedAt.equals(fleet.getStartedAt());
    }

    AuditedRelease seeing(RolloutState state, FleetStatus fleet) {
        Phase now = phaseOfTarget(state, fleet);
        Instant at = state.getUpdatedAt();
        return new AuditedRelease(
                revision,
                imagesOfTarget(fleet),
                startedAt,
                readyAtStart,
                fleet.getLowestReady(),
                hasReplaced(now) && !hasReplaced(phase) ? at : replacedAt,
                now == Phase.Complete && phase != Phase.Complete ? at : completedAt,
                now == Phase.Complete || !hasReplaced(phase) ? now : phase,
                null,
                EvidenceChanges.onTarget(fleet).orElse(evidence));
    }

    AuditedRelease withLowestReady(int lowest) {
        return new AuditedRelease(
                revision, images, startedAt, readyAtStart, lowest, replacedAt, completedAt, phase, endedAt, evidence);
    }

    AuditedRelease endingAt(Instant at) {
        return new AuditedRelease(
                revision, images, startedAt, readyAtStart, lowestReady, replacedAt, completedAt, phase, at, evidence);
    }

    AuditedRelease rolledBack(RollbackStatus rollback) {
        return new AuditedRelease(
                revision,
                images,
                startedAt,
                readyAtStart,
                lowestReady,
                replacedAt,
                completedAt,
                Phase.RolledBack,
                endedAt,
                EvidenceChanges.onRejected(rollback).orElse(evidence));
    }

    /** RolledBack speaks of the spec's template. How far the way back is shows only in the counts. */
    static Phase phaseOfTarget(RolloutState state, FleetStatus fleet) {
        if (state.getPhase() != Phase.RolledBack) {
            return state.getPhase();
        }
        List<RevisionStatus> others = fleet.getRevisions().stream()
                .filter(other -> !other.getRevision().equals(fleet.getTargetRevision()))
                .toList();
        if (others.stream().anyMatch(other -> other.getBooting() + other.getReady() > 0)) {
            return Phase.Progressing;
        }
        return others.stream().anyMatch(other -> other.getReserved() + other.getAllocated() > 0)
                ? Phase.Draining
                : Phase.Complete;
    }

    static boolean hasReplaced(Phase phase) {
        return phase == Phase.Draining || phase == Phase.Complete;
    }

    /** Those of a revision that an undo names are known in full only once it has a set. */
    private static List<String> imagesOfTarget(FleetStatus fleet) {
        return fleet.getRevisions().stream()
                .filter(revision -> revision.getRevision().equals(fleet.getTargetRevision()))
                .flatMap(revision -> revision.getImages().stream())
                .toList();
    }
}
