package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Budget;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.plan.TargetShare;
import dev.rollstream.core.fleet.view.Allocations;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.rollout.Amount;
import dev.rollstream.core.rollout.Plural;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The step that holds a release now: how far it lets the target go, and what it waits for.
 *
 * @param ofTrial true for the one step that a release with checks and no steps gets, which holds it at its trial
 * @param tally what has happened since the step began
 */
record StepGate(ReleaseSpec.CanaryStep rule, boolean ofTrial, CanaryProgress canary, CanaryProgress.Tally tally) {
    /** Players who ask for the new build by a label take no other server, so they would never earn it its next one. */
    static final long QUIET_MILLIS = 300_000;

    private static final ReleaseSpec.CanaryStep NO_CONDITIONS = new ReleaseSpec.CanaryStep(100, 0, null, null);

    static Optional<StepGate> of(FleetSpec spec, CanaryProgress canary, CanaryProgress.Tally counts) {
        List<ReleaseSpec.CanaryStep> steps = spec.rules().steps();
        CanaryProgress.Tally tally = counts.since(canary.before());
        if (canary.step() < steps.size()) {
            return Optional.of(new StepGate(steps.get(canary.step()), false, canary, tally));
        }
        return canary.step() == 0
                        && !spec.rules().checks().isEmpty()
                        && spec.strategy() instanceof Strategy.RollingUpdate
                ? Optional.of(new StepGate(NO_CONDITIONS, true, canary, tally))
                : Optional.empty();
    }

    /** Between protocols, each player's client has chosen the revision, so no match is part of a share. */
    StepGate withNoSharedMatches() {
        return new StepGate(rule, ofTrial, canary, new CanaryProgress.Tally(tally.played(), Allocations.NONE));
    }

    /** {@code quiet} says that no player has taken any server for a long time. */
    TargetShare share(Situation situation, boolean quiet) {
        MatchShare matches = matchShare(situation);
        // Holding the target back helps no one while the stable revision cannot take the players instead.
        boolean needed = situation
                .oldStable()
                .filter(stable -> stable.isFailing() && !stable.health().upLately())
                .isPresent();
        int servers = Math.max(
                matches.idleAfter(tally.allocations()),
                Math.min(
                        needed
                                ? Integer.MAX_VALUE
                                : quiet || !situation.progress().proven() ? 1 : 0,
                        matches.servers()));
        int allowed = Math.min(servers, underCap(situation));
        int surplus = ofTrial && allowed == servers
                ? Math.min(servers, situation.budget().surge())
                : 0;
        return new TargetShare(allowed, surplus, why(situation, allowed < servers));
    }

    TargetShare besideTheStable(Situation situation, ProtocolShare share) {
        int servers = share.servers(matchShare(situation).servers());
        int allowed = Math.min(servers, underCap(situation));
        return share.of(allowed, why(situation, allowed < servers));
    }

    int underCap(Situation situation) {
        Integer cap = rule.maxAllocated();
        return cap == null
                ? Integer.MAX_VALUE
                : Math.max(0, cap - situation.target().all().held());
    }

    private String why(Situation situation, boolean capped) {
        String revision = situation.target().revision();
        String why = ofTrial
                ? revision + " stays on trial until its checks pass"
                : "step " + (canary.step() + 1) + " gives " + revision + " " + rule.percent() + "%";
        return capped ? why + ", within " + Plural.matches(Objects.requireNonNull(rule.maxAllocated())) : why;
    }

    /** Whether the share is filled, as far as the idle servers that are {@code allowed} go. On a busy fleet some of it is always booting. */
    boolean isReached(Situation situation, int allowed) {
        RevisionServers target = situation.target();
        int share = Math.min(allowed, matchShare(situation).servers());
        // Pods that have waited for a node in vain would hold the step for ever.
        int placeable = situation.awaitsNodes() ? share : share - target.pods().unschedulable();
        int wanted = ofTrial ? 0 : Math.min(Math.max(Math.min(1, share), placeable), situation.attainable());
        int enough = target.refilling() > 0 ? wanted - situation.budget().unavailable() : wanted;
        // A revision that is returned to may have as many matches already as the step allows it.
        boolean tried =
                situation.progress().proven() || (share == 0 && target.all().allocated() > 0);
        return tried && target.available() + target.refilling() >= enough;
    }

    /** What a step that has been reached still waits for, apart from the analysis. */
    List<String> awaited() {
        List<String> awaited = new ArrayList<>();
        if (rule.awaitsPromotion()) {
            awaited.add("`rollstream promote`");
        }
        if (canary.clock().time() < heldUntil()) {
            awaited.add("its " + rule.pauseSeconds() + " s to pass");
        }
        int wanted = Objects.requireNonNullElse(rule.minMatches(), 0);
        if (tally.played() < wanted) {
            awaited.add(Plural.matches(wanted) + " to be played (" + tally.played() + " so far)");
        }
        return awaited;
    }

    /** By the canary's clock. */
    long heldUntil() {
        return canary.reachedAt() + 1000L * Objects.requireNonNullElse(rule.pauseSeconds(), 0);
    }

    /** A step passes only on a measurement from after this. */
    long measuredSince() {
        return ofTrial ? 0 : canary.reachedAt();
    }

    private MatchShare matchShare(Situation situation) {
        Budget budget = situation.budget();
        int spare = situation.spareThatFits();
        if (situation.desired() == 0) {
            return new MatchShare(0, 0, 0);
        } else if (!ofTrial) {
            return new MatchShare(
                    rule.percent(), Math.max(1, Amount.percent(rule.percent()).roundedUp(spare)), spare);
        }
        int trial = Math.max(1, Math.min(budget.spare(), budget.surge() == 0 ? budget.unavailable() : budget.surge()));
        int idle = Math.max(trial, budget.spare() + Math.min(trial, budget.surge()));
        return new MatchShare((int) ((100L * trial + idle - 1) / idle), trial, trial);
    }
}
