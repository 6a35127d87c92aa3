package dev.rollstream.core.nativefleet;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.plan.Budget;
import dev.rollstream.core.fleet.plan.FinalizerRepairTimer;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.status.Troubles;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.ObservedFleet;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.DecisionBuilder;
import dev.rollstream.core.rollout.Explanation;
import dev.rollstream.core.rollout.RolloutStatus;
import dev.rollstream.core.rollout.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is said of one of Agones' own Fleets, from its summary and the time alone.
 *
 * <p>The only thing that it ever asks of the actuator is a repair of finalizers, and only for a Fleet that asks for
 * that. Nothing is diagnosed on a stale view. A Fleet at rest asks for nothing, not even to be woken.
 */
final class NativeDecider {
    private static final long COMMAND_LIFETIME_MILLIS = 30_000;
    /** On a fleet that has grown busier, Ready may never come back to where it began. */
    private static final long REFILL_MILLIS = 60_000;

    private final NativeSummary summary;
    private final FleetView view;
    private final long now;
    private final DecisionBuilder<FleetFigures> decision;

    private @Nullable NativeProgress progress;
    private Symptoms symptoms = Symptoms.NONE;
    private FinalizerRepairTimer repairTimer = FinalizerRepairTimer.IDLE;

    NativeDecider(NativeSummary summary, long now) {
        this.summary = summary;
        this.view = summary.observed().view();
        this.now = now;
        this.decision = new DecisionBuilder<>(summary.common(), view.spec(), now);
        this.progress = summary.progress();
    }

    Decision<NativeSummary> decide() {
        FleetSpec spec = view.spec();
        FleetView kept = view;
        if (!summary.observed().isWhole()) {
            decision.awaitSnapshots(summary.fresh());
        } else if (spec == null) {
            progress = null;
            decision.withdraw();
        } else {
            NativeCensus census = NativeCensus.of(view, spec);
            symptoms = summary.symptoms();
            observe(census);
            kept = view.keeping(id -> id.equals(spec.revision()) || census.hasSet(id));
        }
        ObservedFleet observed = summary.observed().decided(kept);
        return decision.build(
                COMMAND_LIFETIME_MILLIS,
                (common, commands) -> new NativeSummary(observed, common, repairTimer, progress, symptoms));
    }

    private void observe(NativeCensus census) {
        FleetSpec spec = census.spec();
        NativeProgress current = follow(census);
        progress = current;
        symptoms = summary.fresh() ? symptoms.seeing(census, current, now) : Symptoms.NONE;
        decision.wakeBy(symptoms.wakeAt(census, now));
        if (!current.arrived() && now < refilledAt()) {
            decision.wakeBy(refilledAt());
        }

        repairTimer = summary.repairTimer()
                .run(Census.of(view, spec.revision(), now), summary.fresh() && spec.claimed(), decision);

        Explanation explanation = new Diagnosis(census, current, symptoms, now).explanation();
        decision.publish(new RolloutStatus<>(
                spec.uid(),
                spec.generation(),
                new Explanation(
                        explanation.phase(),
                        (summary.fresh() ? "" : "events from the cluster are late; last seen: ")
                                + explanation.message()),
                summary.fresh(),
                spec.deleting(),
                figures(census, current)));
    }

    private NativeProgress follow(NativeCensus census) {
        NativeProgress last = progress;
        if (last == null || !last.fleetUid().equals(census.spec().uid())) {
            symptoms = Symptoms.NONE;
            last = NativeProgress.beginning(census, view.ready(), now);
        } else if (last.isOf(census.spec())) {
            last = last.seeing(summary.observed().lowestReady());
        } else {
            // Agones may have taken servers already, in the same burst of events as the edit.
            symptoms = symptoms.inNextRollout();
            last = NativeProgress.beginning(census, Math.max(view.ready(), lastPublishedReady()), now)
                    .seeing(summary.observed().lowestReady());
        }
        boolean replaced = !census.current().isEmpty()
                && census.remaining() == 0
                && (census.spare() == 0 || census.newServers().up() > 0);
        boolean refilled =
                view.ready() >= last.expectedReady(census) || (now >= refilledAt() && !last.hasLostItsBuffer(census));
        return replaced && refilled ? last.withArrived(true) : last;
    }

    private long refilledAt() {
        long steppedAt = symptoms.stall().steppedAt();
        return steppedAt == 0 ? Times.NEVER : steppedAt + REFILL_MILLIS;
    }

    private int lastPublishedReady() {
        RolloutStatus<FleetFigures> last = summary.common().status();
        return last == null
                ? 0
                : last.figures().revisions().stream()
                        .mapToInt(FleetFigures.Row::ready)
                        .sum();
    }

    /** The budget is the one that a FleetRollout with this strategy would keep to. */
    private static FleetFigures figures(NativeCensus census, NativeProgress progress) {
        Budget budget = Budget.of(census.spec().strategy(), census.spare(), progress.readyAtStart());
        return new FleetFigures(
                progress.target(),
                null,
                census.current().isEmpty()
                        ? null
                        : census.current().get(0).set().name(),
                census.desired(),
                budget.spare(),
                budget.surge(),
                budget.floor(),
                new ReleaseProgress.Start(progress.startedAt(), progress.readyAtStart(), 0),
                progress.lowestReady(),
                census.rows(),
                null,
                null,
                0,
                List.of(),
                null,
                null,
                Troubles.NONE,
                false);
    }
}
