package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.plan.Budget;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.Ends;
import dev.rollstream.core.fleet.view.Evidence;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.core.rollout.Plural;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Judges a target by how its servers have ended.
 *
 * @param outcomes the target's, since its release began
 * @param running the matches that are being played on it, or whose end is not classified yet
 * @param ready its Ready servers
 * @param stableEnds null when no revision is stable
 * @param protocolsDiffer whether the two have different players, so that only maxFailures can judge the target
 */
record CrashVerdict(
        ReleaseProgress progress,
        Outcomes outcomes,
        int running,
        int ready,
        @Nullable Ends stableEnds,
        boolean protocolsDiffer) {
    /** A share of a few servers says little. */
    private static final int FEWEST_FAILURES_BY_SHARE = 3;
    /** Under a full quota the first servers are refused, until the trial has made room for them. */
    private static final int REFUSED_ROUNDS = 2;

    static CrashVerdict of(FleetView view, ReleaseProgress progress, Outcomes before) {
        String stable = progress.stable();
        Counts servers = view.revision(progress.target()).all();
        return new CrashVerdict(
                progress,
                view.revision(progress.target()).outcomes().since(before),
                servers.allocated() + view.unpaired().matchesInDoubt(progress.target()),
                servers.ready(),
                stable == null
                        ? null
                        : view.revision(stable).statistics().recent().all(),
                view.protocolsDiffer(stable, progress.target()));
    }

    Evidence evidence() {
        if (progress.targetIsStable()) {
            return new Evidence(null, stableEnds, Evidence.Comparison.UNDECIDED);
        }
        return new Evidence(
                outcomes.ends(),
                stableEnds,
                stableEnds == null || protocolsDiffer
                        ? Evidence.Comparison.UNDECIDED
                        : new CrashComparison(stableEnds).of(outcomes.ends(), running, ready));
    }

    Optional<String> tooManyFailures(Situation situation) {
        return beyondTheLimit(situation).or(this::worseThanStable);
    }

    private Optional<String> beyondTheLimit(Situation situation) {
        Budget budget = situation.budget();
        long excused = (long) REFUSED_ROUNDS * Math.max(budget.surge(), budget.unavailable());
        long refused = progress.proven() ? 0 : Math.max(0, outcomes.refused() - excused);
        long failed = outcomes.ends().crashed() + refused;
        // Servers that came up before the rollout began, or before Kafka's data was lost, can fail too.
        long known = failed
                + outcomes.ends().played()
                + outcomes.ends().lost()
                + situation.target().all().up();
        int started = (int) Math.min(Integer.MAX_VALUE, Math.max(outcomes.started() + refused, known));
        Amount limit = situation.spec().rules().maxFailures();
        int written = limit.percent() ? Math.max(FEWEST_FAILURES_BY_SHARE, limit.roundedUp(started)) : limit.value();
        long allowed = limit.value() == 0 ? 0 : written + usualCrashes();
        return failed > allowed
                ? Optional.of(failed + " of " + Plural.count(started, "server") + " of " + progress.target()
                        + " crashed, and the limit is " + allowed)
                : Optional.empty();
    }

    /** The crashed matches that the stable revision would have had too. */
    private long usualCrashes() {
        Ends ends = outcomes.ends();
        var comparison = new CrashComparison(Objects.requireNonNullElse(stableEnds, Ends.NONE));
        return Math.min(ends.crashedMatches(), comparison.usualCrashesIn(ends.matches() + ends.lost() + running));
    }

    private Optional<String> worseThanStable() {
        if (stableEnds == null || evidence().comparison() != Evidence.Comparison.WORSE) {
            return Optional.empty();
        }
        Ends ends = outcomes.ends();
        long idle = ends.crashed() - ends.crashedMatches();
        return Optional.of(ends.crashedMatches() + " of " + Plural.matches(ends.matches()) + " of " + progress.target()
                + " crashed, against " + stableEnds.crashedMatches() + " of " + stableEnds.matches() + " on "
                + progress.stable()
                + (idle == 0
                        ? ""
                        : "; outside of matches " + idle + " crashed, against "
                                + (stableEnds.crashed() - stableEnds.crashedMatches())));
    }
}
