package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.demand.Demand;
import dev.rollstream.core.fleet.demand.KeptBuffers;
import dev.rollstream.core.fleet.demand.ScaleDownDelay;
import dev.rollstream.core.fleet.plan.FleetAction;
import dev.rollstream.core.fleet.plan.GateResults;
import dev.rollstream.core.fleet.plan.ProgressTracker;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.plan.TargetShare;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.Images;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.fleet.view.OldClients;
import dev.rollstream.core.fleet.view.Order;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.PrePullReport;
import dev.rollstream.core.fleet.view.PrePullSpec;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Rollback;
import dev.rollstream.core.fleet.view.StableHistory;
import dev.rollstream.core.fleet.view.Strategy;
import dev.rollstream.core.rollout.Action;
import dev.rollstream.core.rollout.PlannedAction;
import dev.rollstream.core.rollout.Times;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a release through its orders, steps and checks, and says which revision is the target and how far it may go.
 *
 * <p>A rollback is no mode of its own. The stable revision becomes the target, and the planner replaces the rejected one
 * as it would any other: the floor is kept, and matches play on.
 */
public final class ReleaseEvaluator {
    /**
     * What the last decision left. All is null for a rollout that has never been decided for.
     *
     * @param lowestReady the fewest Ready servers since then
     */
    public record Past(
            @Nullable ReleaseProgress progress,
            @Nullable ReleaseState release,
            @Nullable Integer desired,
            @Nullable ScaleDownDelay scaleDownDelay,
            int lowestReady) {}

    private record RollbackReason(Rollback.Cause cause, String message) {}

    /** In the actuator's refusal to open a set for a revision whose template is not stored. */
    private static final String NO_TEMPLATE = "no ControllerRevision holds";

    private final FleetView view;
    private final FleetSpec spec;
    private final ReleaseSpec rules;
    private final DecisionTime time;
    private final int lowestReady;
    private final @Nullable Integer lastDesired;
    private final @Nullable ScaleDownDelay scaleDownDelay;

    private ReleaseProgress progress;
    private OrdersInForce inForce;
    private CanaryProgress canary;
    private @Nullable PausedCounts pausedCounts;
    private ProgressDeadline progressDeadline;
    private Map<String, Integer> earlierFailures;
    private List<KeptProtocol> kept = List.of();
    private @Nullable PrePullProgress prePull;
    private boolean awaitsLeaders;
    private StableHistory stableHistory;

    public ReleaseEvaluator(FleetView view, FleetSpec spec, Past past, DecisionTime time) {
        this.view = view;
        this.spec = spec;
        this.rules = spec.rules();
        this.time = time;
        this.lowestReady = past.lowestReady();
        FleetSpec.Recorded recorded = spec.recorded();
        ReleaseProgress known = past.progress();
        ReleaseState release = past.release();
        if (known != null && release != null) {
            progress = known;
            kept = release.kept();
            lastDesired = past.desired();
            scaleDownDelay = past.scaleDownDelay();
        } else if (recorded != null && recorded.copied() && !hasSetOrServer(recorded.stable())) {
            // Another fleet's past. Its orders came along with the manifest, and stay dealt with.
            progress = tracker().afresh();
            lastDesired = recorded.desired();
            scaleDownDelay = null;
            ReleaseReport copied = recorded.release();
            release = ReleaseState.beginning(copied == null ? 0 : copied.lastOrder(), outcomes(), counts());
        } else {
            if (recorded != null && recorded.release() != null) {
                kept = KeptProtocols.resuming(recorded.release().kept(), view, time.now());
            }
            progress = tracker().recovered();
            lastDesired = recorded == null ? null : recorded.desired();
            scaleDownDelay = null;
            Outcomes outcomes = view.revision(progress.target()).outcomes();
            release = recorded == null || recorded.release() == null
                    ? ReleaseState.beginning(0, outcomes, counts())
                    : ReleaseState.resuming(recorded.release(), recorded.updatedAt(), outcomes, counts());
        }
        inForce = release.inForce();
        long lastLook = release.canary().clock().seenUpTo();
        if (release.canary().bakingSince() != 0
                && progress.isInItsMinute(lastLook)
                && time.seenUpTo() - lastLook > ViewClock.LONGEST_GAP_MILLIS) {
            // An orchestrator that was down never saw the view turn stale.
            progress = progress.withAloneSince(0);
        }
        canary = release.canary().looking(time);
        pausedCounts = release.pausedCounts();
        progressDeadline = release.progressDeadline();
        earlierFailures = release.earlierFailures();
        prePull = rules.prePull() == null ? null : release.prePull();
        stableHistory = release.stableHistory().watching(time.fresh(), time.seenUpTo(), time.now());
        // A new resource can find the sets of an earlier one serving.
        awaitsLeaders =
                release.awaitsLeaders() || (known == null && (recorded == null || recorded.copied()) && needsLeaders());
    }

    /**
     * Call it once.
     *
     * @param rejectionOf why Kubernetes or Agones refuses an action, if it does
     */
    public ReleaseEvaluation evaluate(Function<Action, Optional<String>> rejectionOf) {
        Function<String, Optional<String>> refusalOf =
                revision -> rejectionOf.apply(new FleetAction.Open(revision, 0, null, false));
        noteStableBuilds();
        obeyReturnsFromTheLastTemplate();
        putInForce(inForce.following(spec), spec.revision());
        if (gates().applies() && isLost(progress.stable(), refusalOf)) {
            begin(tracker().afresh(), true);
        }
        tracker().lateFallback(progress).ifPresent(revision -> {
            progress = progress.withStable(revision);
            canary = CanaryProgress.at(0, counts());
            awaitsLeaders = needsLeaders();
        });
        obeyUpTo(rules.lastOrder(), spec.revision());
        // A proof that was heard of during a pause, or on a stale view, may be undone before it is acted on.
        boolean mayStart = time.fresh() && !inForce.isPaused(spec) && new LeaderGate(view, spec, progress).isOpen();
        if (awaitsLeaders && (mayStart || !needsLeaders())) {
            passLeaders();
        }
        Situation situation = observe(refusalOf);
        prePull = askPrePull(situation, (gate, last) -> Optional.of(gate.advanced(last, rejectionOf)))
                .orElse(null);
        RollbackReason rollbackReason = rollbackReason(situation, refusalOf.apply(progress.target()));
        String stable = progress.stable();
        if (rollbackReason != null && stable != null && !isWorse(situation)) {
            putInForce(
                    inForce.with(new Rollback(
                            spec.revision(),
                            stable,
                            rollbackReason.cause,
                            rollbackReason.message,
                            time.now(),
                            verdict().evidence())),
                    spec.revision());
            situation = observe(refusalOf);
            rollbackReason = null;
        }
        canary = awaitsLeaders ? canary : gates().advanced(situation);
        TargetShare share = share(situation);
        if (!revisionsOf(keptNow()).equals(revisionsOf(kept))) {
            // The target has just taken over, and the planner would close the stable revision's set.
            situation = observe(refusalOf);
        }
        noteStableBuilds();
        ReleaseGates gates = gates();
        return new ReleaseEvaluation(
                situation.within(share),
                gates.release(),
                gates.report(),
                gates.awaited(),
                rollbackReason == null ? null : rollbackReason.message,
                gates.isHeldByCrashes(),
                fetchActions(situation),
                wakeAt(situation.within(share), gates, rollbackReason != null));
    }

    /** An abort or an undo can be heard of together with the template that followed it, and still came first. */
    private void obeyReturnsFromTheLastTemplate() {
        Rollback rollback = inForce.rollback();
        String template = rollback == null ? progress.target() : rollback.rejected();
        rules.orders().stream()
                .filter(order -> order.verb() == Order.Verb.ABORT || order.verb() == Order.Verb.UNDO)
                .filter(order -> order.revision().equals(template) && !template.equals(spec.revision()))
                .forEach(order -> obeyUpTo(order.serial(), template));
    }

    private void obeyUpTo(long serial, String template) {
        rules.orders().stream()
                .filter(order -> order.serial() > inForce.lastOrder() && order.serial() <= serial)
                .forEach(order -> obey(order, template));
    }

    private void obey(Order order, String template) {
        putInForce(inForce.obeying(order, template, progress, verdict().evidence(), time.now()), template);
        kept = KeptProtocols.obeying(kept, order, time.now());
        boolean promotes =
                order.verb() == Order.Verb.PROMOTE && order.revision().equals(progress.target());
        boolean undoesToTarget = order.verb() == Order.Verb.UNDO
                && order.revision().equals(template)
                && progress.target().equals(order.toRevision());
        if (awaitsLeaders && (promotes || undoesToTarget)) {
            passLeaders();
        }
        if (promotes) {
            canary = canary.promoted(order.step(), counts());
            if (prePull != null && order.step() == null) {
                prePull = prePull.ending(PrePullReport.Phase.SKIPPED, "promoted by " + order.signature());
            }
        }
    }

    /** Begins a new rollout if the target changes. What it turns away from is not made stable on the way. */
    private void putInForce(OrdersInForce next, String template) {
        String target = next.target(template);
        boolean keepsWhatServed = gates().isPassedButForProbation()
                && !verdict().evidence().comparison().isAgainst()
                && next.rollback() == null
                && !target.equals(progress.stable());
        inForce = next;
        if (!target.equals(progress.target())) {
            boolean hasNewImages = awaitsLeaders || !Images.same(imagesOf(progress.target()), imagesOf(target));
            ReleaseProgress begun = tracker().retarget(progress, target, keepsWhatServed);
            boolean endsARelease = next.rollback() != null && !progress.targetIsStable();
            begin(endsARelease ? begun.rollingBack(progress, lowestReady) : begun, hasNewImages);
            noteStableBuilds();
        }
    }

    /** The release begins only now, so its floors and clocks go by the fleet as it is after the wait. */
    private void passLeaders() {
        begin(tracker().retarget(progress, progress.target(), false), false);
    }

    private boolean needsLeaders() {
        return !rules.after().isEmpty()
                && gates().applies()
                && !Images.same(imagesOf(progress.stable()), imagesOf(progress.target()));
    }

    private List<String> imagesOf(@Nullable String revision) {
        return stableHistory.imagesOf(revision, view);
    }

    private void noteStableBuilds() {
        Rollback rollback = inForce.rollback();
        stableHistory = stableHistory.following(
                progress.target(), progress.stable(), rollback == null ? null : rollback.rejected(), view, time.now());
    }

    private void begin(ReleaseProgress next, boolean mayWait) {
        progress = next;
        canary = CanaryProgress.at(0, counts());
        pausedCounts = null;
        progressDeadline = ProgressDeadline.from(outcomes());
        earlierFailures = Map.of();
        awaitsLeaders = mayWait && needsLeaders();
        prePull = rules.prePull() != null && gates().applies() && !awaitsLeaders
                ? PrePullProgress.beginning(time.now())
                : null;
    }

    /** Empty for a release that has no fetch. */
    private <T> Optional<T> askPrePull(
            Situation situation, BiFunction<PrePullGate, PrePullProgress, Optional<T>> question) {
        PrePullSpec prePullRules = rules.prePull();
        return prePull == null || prePullRules == null
                ? Optional.empty()
                : question.apply(PrePullGate.of(prePullRules, situation, view, time), prePull);
    }

    private List<PlannedAction> fetchActions(Situation situation) {
        boolean keepsPods = askPrePull(situation, (gate, fetch) -> Optional.of(gate.keepsPods(fetch)))
                .orElse(false);
        long kept = keepsPods ? progress.start().at() : 0;
        return Stream.concat(
                        FleetAction.DeleteFetchPods.ifNeeded(view, kept, time.now()).stream(),
                        askPrePull(situation, PrePullGate::nextFetch).stream())
                .toList();
    }

    private boolean awaitsImages() {
        return prePull != null && prePull.report().holdsTheRelease();
    }

    /** Nothing is left to start it from, so it can neither fill the rest of a step nor be gone back to. */
    private boolean isLost(@Nullable String revision, Function<String, Optional<String>> refusalOf) {
        return revision != null
                && refusalOf
                        .apply(revision)
                        .filter(why -> why.contains(NO_TEMPLATE))
                        .isPresent()
                && !hasSetOrServer(revision);
    }

    private boolean hasSetOrServer(@Nullable String revision) {
        return revision != null
                && (view.sets().stream().anyMatch(set -> set.revision().equals(revision))
                        || view.revision(revision).all().up() > 0);
    }

    private Situation observe(Function<String, Optional<String>> refusalOf) {
        kept = keptNow();
        Census census = tracker().census(progress.target());
        Demand demand = Demand.of(view, spec, this::isOutgoing, lastDesired, scaleDownDelay, time.now());
        KeptBuffers buffers = KeptBuffers.of(view, spec, census, kept, demand, time.now());
        kept = buffers.kept();
        ReleaseGates gates = gates();
        var gateResults = new GateResults(
                gates.isPassedButForProbation(),
                gates.awaitsMatches(),
                inForce.isPaused(spec) || awaitsLeaders,
                Optional.ofNullable(progress.stable()).flatMap(refusalOf).isPresent());
        Situation situation = tracker().observe(progress, census, buffers.demand(), gateResults, lowestReady);
        progress = situation.progress();
        return situation;
    }

    private boolean isOutgoing(String revision) {
        return !revision.equals(progress.target())
                && (takesOver()
                        || !revision.equals(progress.stable())
                        || revisionsOf(kept).contains(revision));
    }

    private boolean takesOver() {
        return progress.proven() && !awaitsLeaders && gates().step().isEmpty() && pausedCounts == null;
    }

    private List<KeptProtocol> keptNow() {
        OldClients oldClients = rules.oldClients();
        if (oldClients == null) {
            return List.of();
        }
        String target = progress.target();
        boolean recreates = spec.strategy() instanceof Strategy.Recreate
                && (hasSetOrServer(target) || view.revision(target).all().live() > 0)
                && !awaitsLeaders
                && pausedCounts == null;
        return new KeptProtocols(view, oldClients, target, progress.stable(), takesOver() || recreates, time)
                .following(kept);
    }

    private static List<String> revisionsOf(List<KeptProtocol> kept) {
        return kept.stream().map(KeptProtocol::revision).toList();
    }

    private ProgressTracker tracker() {
        return new ProgressTracker(view, spec, kept, time.fresh(), time.now());
    }

    /** The checks run until the target is stable. */
    private @Nullable RollbackReason rollbackReason(Situation situation, Optional<String> refusal) {
        if (progress.targetIsStable()) {
            progressDeadline = ProgressDeadline.from(Outcomes.NONE);
            return null;
        } else if (awaitsLeaders) {
            return null;
        }
        boolean waiting = time.fresh()
                && !inForce.isPaused(spec)
                && ProgressDeadline.isWaiting(situation, view.serversGetReady(), refusal.isPresent());
        long clock = time.fresh() ? time.now() : time.seenUpTo();
        progressDeadline = progressDeadline.observing(situation, outcomes(), waiting, clock, time.now());
        if (!time.fresh()) {
            return null;
        }
        if (progressDeadline.hasPassed(
                rules, view.revision(progress.target()), situation.target().health(), time.seenUpTo())) {
            String why = refusal.map(text -> ": " + text).orElseGet(situation.target()::obstacles);
            return new RollbackReason(
                    Rollback.Cause.DEADLINE,
                    "no new server of " + progress.target() + " got Ready and stayed up within "
                            + rules.progressDeadlineSeconds() + " s" + why);
        }
        return verdict()
                .tooManyFailures(situation)
                .map(message -> new RollbackReason(Rollback.Cause.FAILURES, message))
                .or(() -> gates().failedCheck().map(message -> new RollbackReason(Rollback.Cause.ANALYSIS, message)))
                .or(() -> askPrePull(situation, PrePullGate::failure)
                        .map(message -> new RollbackReason(Rollback.Cause.IMAGE_PULL, message)))
                .orElse(null);
    }

    /** A release that serves some players is not given up for a stable revision that is seen to serve none. */
    private static boolean isWorse(Situation situation) {
        return situation.target().all().up() > 0
                && situation
                        .oldStable()
                        .filter(stable -> stable.isFailing()
                                && !stable.health().upLately()
                                && stable.all().ready() == 0)
                        .isPresent();
    }

    private @Nullable TargetShare share(Situation situation) {
        if (awaitsLeaders) {
            return gates().beforeTheStart(situation, LeaderGate.NO_SET);
        }
        TargetShare ofStep = awaitsImages()
                ? gates().beforeTheStart(situation, PrePullGate.NO_SERVER)
                : gates().share(situation).orElse(null);
        boolean atRest = ofStep == null ? situation.census().targetIsAlone() : canary.reachedAt() != 0;
        if (!inForce.isPaused(spec) || !gates().applies() || (atRest && pausedCounts == null)) {
            pausedCounts = null;
            return ofStep;
        }
        pausedCounts = pausedCounts == null ? PausedCounts.of(situation) : pausedCounts;
        TargetShare frozen = pausedCounts.share(situation);
        return (ofStep != null && ofStep.newIdle() < frozen.newIdle() ? ofStep : frozen).whilePaused();
    }

    private ReleaseGates gates() {
        return new ReleaseGates(
                view,
                spec,
                progress,
                new ReleaseState(
                        inForce,
                        canary,
                        pausedCounts,
                        progressDeadline,
                        earlierFailures,
                        kept,
                        prePull,
                        awaitsLeaders,
                        stableHistory),
                time);
    }

    private CrashVerdict verdict() {
        return CrashVerdict.of(view, progress, progressDeadline.before());
    }

    private Outcomes outcomes() {
        return view.revision(progress.target()).outcomes();
    }

    private CanaryProgress.Tally counts() {
        return ReleaseGates.counts(view, progress);
    }

    private long wakeAt(Situation situation, ReleaseGates gates, boolean overdue) {
        long now = time.now();
        long dueAt = Math.min(overdue ? Times.NEVER : progressDeadline.deadline(rules), gates.dueAt());
        boolean looks = time.fresh()
                && (dueAt != Times.NEVER || gates.awaitsOnlyChecks() || progress.isInItsMinute(time.seenUpTo()));
        return Times.next(
                now,
                tracker().wakeAt(situation),
                looks ? ViewClock.nextLook(overdue ? Times.NEVER : dueAt, now) : 0,
                gates.step().isPresent() ? gates.quietAt() : 0,
                prePull != null && awaitsImages() && time.fresh()
                        ? ViewClock.nextLook(prePull.report().endsAt(), now)
                        : 0,
                keptWakeAt(situation));
    }

    /** A buffer that follows its allocations also changes when there are none. */
    private long keptWakeAt(Situation situation) {
        TargetShare share = situation.share();
        long closesAt = kept.stream()
                .filter(KeptProtocol::open)
                .mapToLong(KeptProtocol::closesAt)
                .min()
                .orElse(Times.NEVER);
        return closesAt != Times.NEVER || (share != null && share.protocolsDiffer())
                ? ViewClock.nextLook(closesAt, time.now())
                : 0;
    }
}
