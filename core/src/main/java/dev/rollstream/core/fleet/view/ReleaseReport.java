package dev.rollstream.core.fleet.view;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a status says of a release's steps, checks and orders. It is enough to resume from. Times are 0 for never.
 *
 * @param step counted from 0, and the number of steps once all are passed
 * @param evidence null in a status from before it was kept
 * @param awaitingChecks whether a release with no steps is held at its trial
 * @param unseenMillis how long the clock of the step, or of the bake and probation, has stood still
 * @param protocolsDiffer whether no match could have gone to both the target and the stable revision
 * @param skippedSteps those before {@code step} that never had their share
 */
@RecordBuilder
public record ReleaseReport(
        long lastOrder,
        @Nullable String pausedBy,
        @Nullable Rollback rollback,
        List<ReleaseSpec.CanaryStep> steps,
        int step,
        long stepReachedAt,
        int stepMatches,
        long bakingSince,
        boolean analyzing,
        List<Finding> analysis,
        @Nullable Evidence evidence,
        Allocations stepAllocations,
        boolean awaitingChecks,
        long unseenMillis,
        long probationEndsAt,
        List<KeptProtocol> kept,
        boolean protocolsDiffer,
        @Nullable PrePullReport prePull,
        @Nullable WaveReport wave,
        StableHistory stableHistory,
        List<Integer> skippedSteps,
        boolean pausedBySpec) {

    /** How one check stands. */
    public record Finding(String name, int failures, boolean passing, String detail) {}

    /** Whether it differs only in counts and wording. */
    public boolean hasHeadlineOf(ReleaseReport other) {
        return lastOrder == other.lastOrder
                && step == other.step
                && analyzing == other.analyzing
                && awaitingChecks == other.awaitingChecks
                && awaitsImages() == other.awaitsImages()
                && awaitsLeaders() == other.awaitsLeaders()
                && stableHistory.equals(other.stableHistory)
                && Objects.equals(rollback, other.rollback)
                && openRevisions().equals(other.openRevisions());
    }

    private List<String> openRevisions() {
        return kept.stream()
                .filter(KeptProtocol::open)
                .map(KeptProtocol::revision)
                .toList();
    }

    public boolean awaitsLeaders() {
        return wave != null && wave.waiting();
    }

    public boolean awaitsImages() {
        return prePull != null && prePull.holdsTheRelease();
    }
}
