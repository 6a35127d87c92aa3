package dev.rollstream.core.fleet;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.demand.ScaleDownDelay;
import dev.rollstream.core.fleet.plan.FinalizerRepairTimer;
import dev.rollstream.core.fleet.plan.FleetAction;
import dev.rollstream.core.fleet.plan.HungServerTimer;
import dev.rollstream.core.fleet.plan.IdleGoal;
import dev.rollstream.core.fleet.plan.KeptPlanner;
import dev.rollstream.core.fleet.plan.Plan;
import dev.rollstream.core.fleet.plan.Planner;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.release.DecisionTime;
import dev.rollstream.core.fleet.release.ReleaseEvaluation;
import dev.rollstream.core.fleet.release.ReleaseEvaluator;
import dev.rollstream.core.fleet.release.ReleaseState;
import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.status.ReleaseMessages;
import dev.rollstream.core.fleet.status.ServerMessages;
import dev.rollstream.core.fleet.status.TroubleMessages;
import dev.rollstream.core.fleet.status.Troubles;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseReportBuilder;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.CommonMemory;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.DecisionBuilder;
import dev.rollstream.core.rollout.Explanation;
import dev.rollstream.core.rollout.IssuedCommand;
import dev.rollstream.core.rollout.PlannedAction;
import dev.rollstream.core.rollout.RolloutPhase;
import dev.rollstream.core.rollout.RolloutStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a FleetRollout does next, from its summary and the time alone.
 *
 * <p>Nothing is decided before the view is whole, and nothing is removed while it is stale. A rollout at rest asks for
 * nothing, not even to be woken. {@link #roll} is the usual way through.
 */
final class FleetDecider {
    private static final long COMMAND_LIFETIME_MILLIS = 30_000;

    private final FleetRolloutSummary summary;
    private final FleetView view;
    private final boolean fresh;
    private final long now;
    private final long seenUpTo;
    private final DecisionBuilder<FleetFigures> decision;

    private @Nullable ReleaseProgress progress;
    private @Nullable ReleaseState release;
    private @Nullable ScaleDownDelay scaleDownDelay;
    private FinalizerRepairTimer repairTimer = FinalizerRepairTimer.IDLE;
    private HungServerTimer hungTimer = HungServerTimer.IDLE;

    FleetDecider(FleetRolloutSummary summary, long now, long seenUpTo) {
        this.summary = summary;
        this.view = summary.observed().view();
        this.fresh = summary.fresh();
        this.now = now;
        this.seenUpTo = seenUpTo;
        this.decision = new DecisionBuilder<>(summary.common(), view.spec(), now);
        this.progress = summary.memory().progress();
        this.release = summary.memory().release();
        this.scaleDownDelay = summary.memory().scaleDownDelay();
    }

    Decision<FleetRolloutSummary> decide() {
        FleetSpec spec = view.spec();
        if (spec != null && progress != null && !progress.rolloutUid().equals(spec.uid())) {
            // That of an earlier resource of this name, whose deletion was not seen.
            progress = null;
        }
        if (!summary.observed().isWhole() || wouldResumeFromAStaleStatus()) {
            decision.awaitSnapshots(fresh);
        } else if (spec == null || spec.deleting()) {
            windDown(spec);
        } else if (spec.problem() != null) {
            standBy(spec, spec.problem());
        } else {
            roll(spec);
        }
        return decision.build(COMMAND_LIFETIME_MILLIS, this::next);
    }

    /** Once Kafka's data is lost, the status is all the memory there is. A stale copy may lack a rollback or a step. */
    private boolean wouldResumeFromAStaleStatus() {
        FleetSpec spec = view.spec();
        return !fresh && summary.common().status() == null && spec != null && spec.recorded() != null;
    }

    /** Finds the target and how far it may go, then the idle servers that each revision should have, then the actions. */
    private void roll(FleetSpec spec) {
        RolloutStatus<FleetFigures> last = summary.common().status();
        var past = new ReleaseEvaluator.Past(
                progress,
                release,
                last == null ? null : last.figures().desired(),
                scaleDownDelay,
                summary.observed().lowestReady());
        var time = new DecisionTime(now, seenUpTo, fresh, last == null || last.fresh());
        ReleaseEvaluation evaluation = new ReleaseEvaluator(view, spec, past, time).evaluate(decision::rejectionOf);
        Situation situation = evaluation.situation();
        IdleGoal goal = IdleGoal.of(situation);
        Plan plan = Planner.plan(situation, goal);

        release = evaluation.release();
        scaleDownDelay = situation.demand().scaleDownDelay();
        progress = plan.givesUpRoom() && fresh
                ? situation.progress().spending(situation.census(), now)
                : situation.progress();
        if (!spec.claimed()) {
            decision.add(Action.Task.CLAIM, "a deletion must wait for the fleet's matches");
        }
        follow(KeptPlanner.after(plan.actions(), release.kept(), view, situation, now), situation.census());
        decision.wakeBy(evaluation.wakeAt());
        Explanation servers = ServerMessages.rolling(
                situation, goal, release.kept().stream().anyMatch(KeptProtocol::open), decision.rejection());
        // After the explanation, since a cluster that refuses fetch pods stalls nothing.
        if (fresh) {
            decision.addAll(evaluation.fetchActions());
        }
        Optional<String> refusal =
                decision.rejectionOf(new FleetAction.Open(situation.progress().target(), 0, null, false));
        Troubles troubles =
                Troubles.of(view, situation, situation.target().open() == null ? refusal.orElse(null) : null, now);
        decision.wakeBy(troubles.endsAt(view));
        boolean wasStalled = last != null && last.explanation().phase() == RolloutPhase.STALLED;
        report(
                spec,
                new TroubleMessages(troubles, view, situation, wasStalled)
                        .adding(ReleaseMessages.of(evaluation, servers)),
                FleetFigures.rolling(evaluation, goal, view, summary.overdue(), troubles));
    }

    private void standBy(FleetSpec spec, String problem) {
        Census census = Census.of(view, lastTarget(), now);
        follow(List.of(), census);
        deleteFetchPods();
        report(spec, ServerMessages.unusable(problem), atRest(census));
    }

    /** The same whether the finalizer holds the resource, or it has gone without waiting. */
    private void windDown(@Nullable FleetSpec spec) {
        Census census = Census.of(view, lastTarget(), now);
        boolean empty = view.sets().isEmpty() && census.all().equals(Counts.NONE);
        deleteFetchPods();
        if (empty && spec == null) {
            withdraw();
            return;
        }
        follow(Planner.windDown(census, spec).actions(), census);
        if (spec == null && fresh) {
            // An ingest that started after the last server went knows nothing of this key unless it is asked.
            decision.add(Action.Task.RESEND_SNAPSHOTS, "the rollout is gone, and its servers may be too");
        }
        if (empty && spec != null && spec.claimed() && fresh) {
            decision.add(Action.Task.RELEASE, "the rollout has been deleted, and nothing of it is left");
        }
        report(spec, ServerMessages.windingDown(census.all(), decision.rejection()), atRest(census));
    }

    private void deleteFetchPods() {
        if (fresh) {
            decision.addAll(
                    FleetAction.DeleteFetchPods.ifNeeded(view, 0, now).stream().toList());
        }
    }

    private void withdraw() {
        if (summary.common().goneSince() == 0
                || summary.common().pendingCommands().awaitsRelease()) {
            decision.add(Action.Task.RELEASE, "the rollout is gone, and its stored templates are not needed");
        }
        progress = null;
        release = null;
        scaleDownDelay = null;
        decision.withdraw();
    }

    /** The status must go on holding a rollback or a pause through a spell of a broken spec. */
    private FleetFigures atRest(Census census) {
        FleetSpec spec = view.spec();
        FleetSpec.Recorded recorded = spec == null ? null : spec.recorded();
        RolloutStatus<FleetFigures> last = summary.common().status();
        ReleaseReport report = last != null && (spec == null || last.uid().equals(spec.uid()))
                ? last.figures().release()
                : recorded == null ? null : recorded.release();
        if (report != null && (spec == null || spec.deleting())) {
            report = ReleaseReportBuilder.builder(report).kept(List.of()).build();
        }
        return FleetFigures.atRest(census, progress, report, view, summary.overdue());
    }

    private void follow(List<PlannedAction> actions, Census census) {
        decision.addAll(actions.stream()
                .filter(planned -> fresh || !planned.action().needsFreshView())
                .toList());
        hungTimer = summary.memory().hungTimer().run(census, progress, fresh, decision);
        repairTimer = summary.memory().repairTimer().run(census.whole(), fresh, decision);
    }

    private void report(@Nullable FleetSpec spec, Explanation explanation, FleetFigures figures) {
        decision.publish(new RolloutStatus<>(
                spec != null ? spec.uid() : progress != null ? progress.rolloutUid() : "",
                spec == null ? 0 : spec.generation(),
                ServerMessages.qualified(explanation, view, fresh),
                fresh,
                spec == null || spec.deleting(),
                figures));
        decision.statusWrite().ifPresent(write -> decision.add(write.action(), write.reason()));
    }

    private FleetRolloutSummary next(CommonMemory<FleetFigures> common, List<IssuedCommand> commands) {
        FleetView kept = summary.observed().isWhole() ? view.keeping(this::mayReturnTo) : view;
        for (IssuedCommand issued : commands) {
            if (issued.planned().action() instanceof FleetAction.Shrink shrink) {
                kept = kept.shrinking(shrink.set().uid(), shrink.replicas(), now);
            }
        }
        var memory = new FleetMemory(progress, release, scaleDownDelay, repairTimer, hungTimer);
        return new FleetRolloutSummary(summary.observed().decided(kept), summary.overdue(), common, memory);
    }

    private String lastTarget() {
        if (progress != null) {
            return progress.target();
        }
        FleetSpec spec = view.spec();
        return spec != null
                ? spec.revision()
                : view.revisions().keySet().stream().findFirst().orElse("");
    }

    private boolean mayReturnTo(String revision) {
        FleetSpec spec = view.spec();
        return (spec != null && revision.equals(spec.revision()))
                || (progress != null && (revision.equals(progress.target()) || revision.equals(progress.stable())))
                || (release != null
                        && release.kept().stream()
                                .anyMatch(one -> one.revision().equals(revision)));
    }
}
