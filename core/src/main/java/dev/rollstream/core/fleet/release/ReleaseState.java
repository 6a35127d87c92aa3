package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.view.Ends;
import dev.rollstream.core.fleet.view.Evidence;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.StableHistory;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of orders, and of the target's way through its steps and checks.
 *
 * @param pausedCounts what a pause keeps, while it holds a rollout between two steps
 * @param awaitsLeaders whether the target waits for the rollouts in spec.after
 * @param prePull null unless the release began with spec.prePull
 * @param earlierFailures by check and sorted, those that only the resource's status remembers
 */
@RecordBuilder
public record ReleaseState(
        OrdersInForce inForce,
        CanaryProgress canary,
        @Nullable PausedCounts pausedCounts,
        ProgressDeadline progressDeadline,
        Map<String, Integer> earlierFailures,
        List<KeptProtocol> kept,
        @Nullable PrePullProgress prePull,
        boolean awaitsLeaders,
        StableHistory stableHistory)
        implements ReleaseStateBuilder.With {

    static ReleaseState beginning(long lastOrder, Outcomes outcomes, CanaryProgress.Tally counts) {
        return new ReleaseState(
                new OrdersInForce(lastOrder, null, null),
                CanaryProgress.at(0, counts),
                null,
                ProgressDeadline.from(outcomes),
                Map.of(),
                List.of(),
                null,
                false,
                StableHistory.EMPTY);
    }

    /** From a status of that time, when Kafka's data has been lost. Only the deadlines start afresh. */
    static ReleaseState resuming(
            ReleaseReport report, long reportedAt, Outcomes outcomes, CanaryProgress.Tally counts) {
        Map<String, Integer> failures = new TreeMap<>();
        report.analysis().forEach(finding -> failures.put(finding.name(), finding.failures()));
        Evidence evidence = report.evidence();
        Ends ends = evidence == null ? Ends.NONE : Objects.requireNonNullElse(evidence.target(), Ends.NONE);
        return new ReleaseState(
                new OrdersInForce(report.lastOrder(), report.pausedBy(), report.rollback()),
                new CanaryProgress(
                        report.step() < report.steps().size() || report.awaitingChecks()
                                ? report.step()
                                : CanaryProgress.PASSED,
                        report.stepReachedAt(),
                        counts.since(new CanaryProgress.Tally(report.stepMatches(), report.stepAllocations())),
                        report.bakingSince(),
                        // The status may have been written after the heartbeats had stopped.
                        new ViewClock(reportedAt - ViewClock.LONGEST_GAP_MILLIS, true, report.unseenMillis()),
                        0,
                        CanaryProgress.reachedStepsOf(report)),
                null,
                ProgressDeadline.from(outcomes.since(new Outcomes(ends.crashed(), 0, 0, ends))),
                failures,
                report.kept(),
                PrePullProgress.resuming(report.prePull(), reportedAt),
                report.awaitsLeaders(),
                report.stableHistory());
    }
}
