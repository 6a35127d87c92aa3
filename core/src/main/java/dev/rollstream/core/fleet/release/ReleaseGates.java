package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.plan.TargetShare;
import dev.rollstream.core.fleet.view.Allocations;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.OldClients;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.rollout.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a target must still pass before it is stable: its steps, then its bake and probation, and its checks throughout. */
record ReleaseGates(FleetView view, FleetSpec spec, ReleaseProgress progress, ReleaseState release, DecisionTime time) {

    static CanaryProgress.Tally counts(FleetView view, ReleaseProgress progress) {
        String stable = progress.stable();
        long ofStable = stable == null ? 0 : view.revision(stable).outcomes().allocated();
        Outcomes target = view.revision(progress.target()).outcomes();
        return new CanaryProgress.Tally(
                target.ends().played(), new Allocations(target.allocated() + ofStable, target.allocated()));
    }

    /** It is for a release of the spec's template, with a revision to fall back on. */
    boolean applies() {
        return release.inForce().rollback() == null && progress.stable() != null && !progress.targetIsStable();
    }

    Optional<StepGate> step() {
        return applies()
                ? StepGate.of(spec, canary(), counts(view, progress))
                        .map(step -> protocolsDiffer() ? step.withNoSharedMatches() : step)
                : Optional.empty();
    }

    Optional<TargetShare> share(Situation situation) {
        return step().map(step -> share(step, situation, time.now() >= quietAt()));
    }

    /** The share of a target that may not start yet: {@code none}, unless it was kept and so has clients already. */
    TargetShare beforeTheStart(Situation situation, TargetShare none) {
        OldClients oldClients = spec.rules().oldClients();
        String target = progress.target();
        boolean hasServed = situation.target().all().up() > 0
                || view.revision(target).history().everReady();
        if (oldClients == null || !protocolsDiffer() || situation.target().open() == null || !hasServed) {
            return none;
        }
        var share = new ProtocolShare(view, situation, time.now());
        int cap = step().map(step -> step.underCap(situation)).orElse(Integer.MAX_VALUE);
        return share.of(
                Math.min(cap, share.servers(oldClients.minReady())), target + " serves only the clients that it has");
    }

    private TargetShare share(StepGate step, Situation situation, boolean quiet) {
        return protocolsDiffer()
                ? step.besideTheStable(situation, new ProtocolShare(view, situation, time.now()))
                : step.share(situation, quiet);
    }

    boolean isPassedButForProbation() {
        return !release.awaitsLeaders() && step().isEmpty() && awaited().isEmpty();
    }

    boolean awaitsMatches() {
        return (applies() && !probation().isOver()) || isHeldByCrashes();
    }

    boolean isHeldByCrashes() {
        return applies() && probation().isHeldByCrashes(time.now());
    }

    List<String> awaited() {
        List<String> awaited = new ArrayList<>();
        StepGate step = step().orElse(null);
        if (step != null && canary().reachedAt() != 0) {
            awaited.addAll(step.awaited());
            awaited.addAll(analysis().awaited(step.measuredSince()));
        } else if (step == null && applies()) {
            if (!probation().isBaked()) {
                awaited.add("a bake of " + spec.rules().bakeSeconds() + " s");
            }
            awaited.addAll(analysis().awaited(canary().bakingSince()));
        }
        return awaited;
    }

    /** Why the checks turn the release back, if they do. */
    Optional<String> failedCheck() {
        return analysis()
                .failure()
                .or(() -> silence()
                        .filter(why -> canary().clock().time() >= silenceEndsAt())
                        .map(why -> "no verdict within " + spec.rules().progressDeadlineSeconds() + " s from the check "
                                + why));
    }

    /** The canary once it has passed all that it can, with its clock running if anything waits for that. */
    CanaryProgress advanced(Situation situation) {
        CanaryProgress next = moved(situation);
        return next.equals(canary())
                ? next.waiting(clockDueAt() != Times.NEVER, silence().isPresent())
                : new ReleaseGates(view, spec, progress, release.withCanary(next), time).advanced(situation);
    }

    /** When the heartbeats will next end a wait. */
    long dueAt() {
        return canary().clock().reaches(Math.min(clockDueAt(), silenceEndsAt()));
    }

    /** A check that stops answering sends no event, so it must be looked at. */
    boolean awaitsOnlyChecks() {
        return canary().reachedAt() != 0
                && !isPaused()
                && step().filter(step -> step.awaited().isEmpty()).isPresent();
    }

    /** When no player will have taken a server for so long that a step's target gets one regardless. */
    long quietAt() {
        return StepGate.QUIET_MILLIS
                + view.revisions().values().stream()
                        .mapToLong(revision -> revision.history().taken().last())
                        .max()
                        .orElse(0);
    }

    ReleaseReport report() {
        ReleaseSpec rules = spec.rules();
        OrdersInForce inForce = release.inForce();
        CanaryProgress canary = canary();
        boolean analyzing = applies() && progress.proven() && !rules.checks().isEmpty();
        CanaryProgress.Tally tally = step().map(StepGate::tally).orElse(CanaryProgress.Tally.NONE);
        return new ReleaseReport(
                inForce.lastOrder(),
                inForce.pausedBy(),
                inForce.rollback(),
                rules.steps(),
                Math.min(canary.step(), rules.steps().size()),
                canary.reachedAt(),
                (int) Math.min(Integer.MAX_VALUE, tally.played()),
                canary.bakingSince(),
                analyzing,
                analyzing ? analysis().findings() : List.of(),
                verdict().evidence(),
                tally.allocations(),
                step().filter(StepGate::ofTrial).isPresent(),
                canary.clock().unseenMillis(),
                canary.bakingSince() == 0 || probation().isOver()
                        ? 0
                        : canary.clock().reaches(probation().endsAt()),
                release.kept(),
                protocolsDiffer(),
                release.prePull() == null ? null : release.prePull().report(),
                new LeaderGate(view, spec, progress).report(release.awaitsLeaders()),
                release.stableHistory(),
                canary.skippedOf(rules.steps().size()),
                rules.paused());
    }

    private CanaryProgress moved(Situation situation) {
        CanaryProgress canary = canary();
        StepGate step = step().orElse(null);
        if (step == null) {
            if (canary.bakingSince() != 0 && applies()) {
                return canary;
            }
            boolean alone =
                    time.fresh() && progress.proven() && situation.census().targetIsAlone();
            return alone && applies() ? canary.bakingFrom(time.now()) : canary.done();
        }
        if (time.fresh() && !isPaused()) {
            if (canary.reachedAt() == 0
                    && step.isReached(situation, share(step, situation, false).newIdle())) {
                return canary.reached(time.now());
            } else if (canary.reachedAt() != 0 && awaited().isEmpty()) {
                return canary.promoted(canary.step(), counts(view, progress));
            }
        }
        // What players take before the target can serve them is no part of its share.
        boolean unused = situation.target().all().up() == 0
                && step.tally().allocations().ofTarget() == 0
                && step.tally().played() == 0;
        return unused ? canary.withBefore(counts(view, progress)) : canary;
    }

    private long clockDueAt() {
        if (canary().bakingSince() != 0) {
            return probation().dueAt();
        }
        return step().map(StepGate::heldUntil)
                .filter(end -> canary().reachedAt() != 0 && canary().clock().time() < end)
                .orElse(Times.NEVER);
    }

    /** Why a check gives no verdict, when nothing else holds the step. Past the steps it only delays stability. */
    private Optional<String> silence() {
        return step().filter(step -> awaitsOnlyChecks())
                .flatMap(step -> analysis().silence(step.measuredSince(), time.seenUpTo()));
    }

    private long silenceEndsAt() {
        long since = canary().silentSince();
        return since == 0 ? Times.NEVER : since + 1000L * spec.rules().progressDeadlineSeconds();
    }

    private Analysis analysis() {
        return new Analysis(
                applies() ? spec.rules().checks() : List.of(),
                view.signals(),
                progress.start().at(),
                release.earlierFailures());
    }

    private CrashVerdict verdict() {
        return CrashVerdict.of(view, progress, release.progressDeadline().before());
    }

    private Probation probation() {
        return new Probation(spec.rules(), canary(), verdict(), view);
    }

    private boolean protocolsDiffer() {
        return view.protocolsDiffer(progress.stable(), progress.target());
    }

    private boolean isPaused() {
        return release.inForce().isPaused(spec);
    }

    private CanaryProgress canary() {
        return release.canary();
    }
}
