package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.view.Evidence.Comparison;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.LatestMatches;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.rollout.Times;

/**
 * What a target that has passed its steps must still wait for before it is stable. Times are by the canary's clock.
 */
record Probation(ReleaseSpec rules, CanaryProgress canary, CrashVerdict verdict, FleetView view) {
    boolean isBaked() {
        return canary.clock().time() >= bakedAt();
    }

    /** A build that crashes ten minutes into a match looks fine after one. */
    boolean isOver() {
        if (canary.clock().time() >= endsAt()) {
            return true;
        }
        Comparison comparison = verdict.evidence().comparison();
        // Matches that were all lost, or ended unseen, have shown nothing.
        boolean shown = (verdict.outcomes().allocated() == 0 && !awaitsItsClients())
                || verdict.outcomes().ends().played() > 0;
        return comparison == Comparison.ACCEPTED || (verdict.running() == 0 && shown && !comparison.isAgainst());
    }

    /** No comparison turns back a target with players of its own, and maxFailures counts its idle servers too. */
    boolean isHeldByCrashes(long now) {
        LatestMatches latest =
                view.revision(verdict.progress().target()).statistics().latestMatches();
        return verdict.protocolsDiffer() && latest != null && latest.areCrashingAt(now);
    }

    long endsAt() {
        return after(rules.probationSeconds());
    }

    /** The next of the two ends that is awaited. */
    long dueAt() {
        return Math.min(
                isBaked() ? Times.NEVER : bakedAt(), canary.clock().time() >= endsAt() ? Times.NEVER : endsAt());
    }

    /** The stable revision has matches and other players, so the fleet is not merely quiet. */
    private boolean awaitsItsClients() {
        String stable = verdict.progress().stable();
        return verdict.protocolsDiffer()
                && stable != null
                && view.revision(stable).all().allocated() > 0;
    }

    private long bakedAt() {
        return after(rules.bakeSeconds());
    }

    private long after(int seconds) {
        if (seconds == 0) {
            return 0;
        }
        return canary.bakingSince() == 0 ? Times.NEVER : canary.bakingSince() + 1000L * seconds;
    }
}
