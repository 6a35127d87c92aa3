package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.view.Allocations;
import dev.rollstream.core.fleet.view.ReleaseReport;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of a target's way through its steps, and then its bake and probation.
 *
 * @param step counted from 0, or {@link #PASSED}
 * @param reachedAt when the step's share was reached, or 0
 * @param before the counts when the step began
 * @param bakingSince since when it has had the fleet to itself, or 0
 * @param clock it starts at {@code reachedAt} or {@code bakingSince}
 * @param silentSince the clock's time since which only a check with no verdict has held the step, or 0
 * @param reachedSteps a bit for each step that has had its share; a spec has fewer steps than this has bits
 */
@RecordBuilder
public record CanaryProgress(
        int step, long reachedAt, Tally before, long bakingSince, ViewClock clock, long silentSince, long reachedSteps)
        implements CanaryProgressBuilder.With {
    /** Not the number of steps, so that steps which are added to the spec later do not call a release back. */
    static final int PASSED = Integer.MAX_VALUE;

    /** The matches that have been played on the target, and the servers that players have taken. */
    public record Tally(long played, Allocations allocations) {
        static final Tally NONE = new Tally(0, Allocations.NONE);

        Tally since(Tally earlier) {
            return new Tally(played - earlier.played, allocations.since(earlier.allocations));
        }
    }

    static CanaryProgress at(int step, Tally counts) {
        return new CanaryProgress(step, 0, counts, 0, ViewClock.STOPPED, 0, 0);
    }

    /** A promotion names the step that it passes, so that it cannot pass the next one too. Null passes them all. */
    CanaryProgress promoted(@Nullable Integer passed, Tally counts) {
        if (step == PASSED || (passed != null && passed < step)) {
            return this;
        }
        return at(passed == null || passed == PASSED ? PASSED : passed + 1, counts)
                .withReachedSteps(reachedSteps);
    }

    CanaryProgress reached(long now) {
        return new CanaryProgress(step, now, before, 0, ViewClock.startingAt(now), 0, reachedSteps | 1L << step);
    }

    CanaryProgress bakingFrom(long now) {
        return new CanaryProgress(PASSED, 0, Tally.NONE, now, ViewClock.startingAt(now), 0, reachedSteps);
    }

    CanaryProgress done() {
        return new CanaryProgress(PASSED, 0, Tally.NONE, 0, ViewClock.STOPPED, 0, reachedSteps);
    }

    /** Of so many steps, those that are behind it and never had their share. */
    List<Integer> skippedOf(int steps) {
        return IntStream.range(0, Math.min(step, steps))
                .filter(index -> (reachedSteps >> index & 1) == 0)
                .boxed()
                .toList();
    }

    static long reachedStepsOf(ReleaseReport report) {
        return IntStream.range(
                        0, Math.min(report.steps().size(), report.step() + (report.stepReachedAt() == 0 ? 0 : 1)))
                .filter(index -> !report.skippedSteps().contains(index))
                .mapToLong(index -> 1L << index)
                .sum();
    }

    CanaryProgress looking(DecisionTime time) {
        return reachedAt == 0 && bakingSince == 0 ? this : with(clock.looking(time), silentSince);
    }

    CanaryProgress waiting(boolean forTheClock, boolean forASilentCheck) {
        long since = silentSince == 0 ? clock.time() : silentSince;
        return with(clock.running(forTheClock || forASilentCheck), forASilentCheck ? since : 0);
    }

    private CanaryProgress with(ViewClock next, long nextSilentSince) {
        return withClock(next).withSilentSince(nextSilentSince);
    }
}
