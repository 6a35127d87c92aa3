package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.demand.Demand;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.KeptProtocol;
import dev.rollstream.core.rollout.Times;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Moves a rollout's {@link ReleaseProgress} on: a new target, a passed trial, a new stable revision. */
public final class ProgressTracker {
    static final long STABLE_AFTER_MILLIS = 60_000;

    private final FleetView view;
    private final FleetSpec spec;
    private final List<KeptProtocol> kept;
    private final boolean fresh;
    private final long now;

    public ProgressTracker(FleetView view, FleetSpec spec, List<KeptProtocol> kept, boolean fresh, long now) {
        this.view = view;
        this.spec = spec;
        this.kept = kept;
        this.fresh = fresh;
        this.now = now;
    }

    /**
     * Begins the rollout of another revision.
     *
     * @param passed whether the previous target may become the stable revision, if it has served well
     */
    public ReleaseProgress retarget(ReleaseProgress progress, String target, boolean passed) {
        // The new spec's sizes say nothing of how the previous target was doing, so it is judged by what it has.
        Census census = census(progress.target());
        RevisionServers previous = census.target();
        // The lifeline may have turned it back since it was last seen alone.
        boolean servedWell = census.targetIsAlone()
                && (progress.aloneSince() != 0
                        || (progress.proven() && previous.all().up() > 0 && !previous.isFailing()));
        // A first revision that has served at all is a better fallback than none.
        boolean promoted = (passed && servedWell) || (progress.stable() == null && progress.proven());
        return ReleaseProgress.beginning(
                spec.uid(),
                promoted ? progress.target() : progress.stable(),
                census(target),
                progress.room().nodeWait().forTheNextRollout(),
                now);
    }

    /**
     * A stable revision for a target on trial that has none. A release can be heard of before the servers of the first
     * revision are seen to be up, and would otherwise have no steps and no way back.
     */
    public Optional<String> lateFallback(ReleaseProgress progress) {
        if (progress.stable() != null || progress.proven()) {
            return Optional.empty();
        }
        // Loose matches alone can be those of a deleted resource of the same name.
        return census(progress.target()).old().stream()
                .filter(servers -> servers.safeReady() > 0 || servers.inSet().held() > 0)
                .max(Comparator.comparingInt(servers -> servers.all().up()))
                .map(RevisionServers::revision);
    }

    /**
     * Where the rollout stands now, given the fewest Ready servers since the last call. It takes two passes, since whether
     * the target is well depends on whether it is proven, and on the room.
     */
    public Situation observe(
            ReleaseProgress progress, Census census, Demand demand, GateResults gateResults, int lowestReady) {
        int lowest = progress.start().at() == now ? census.all().ready() : lowestReady;
        ReleaseProgress tried = tried(Situation.of(spec, census, progress, demand), gateResults, lowest);
        return Situation.of(spec, census, judged(Situation.of(spec, census, tried, demand), gateResults), demand);
    }

    /** When time alone will next move the rollout on. */
    public long wakeAt(Situation situation) {
        ReleaseProgress progress = situation.progress();
        return Times.next(
                now,
                situation.census().changesAt(),
                situation.demand().changesAt(),
                progress.room().remeasuresAt(situation.census(), progress.start()),
                progress.room().contestedUntil(),
                progress.room().nodeWait().endsAt(spec.rules().nodeWaitSeconds()),
                progress.proven() ? 0 : progress.upSince() + spec.minReadyMillis(),
                progress.targetIsStable() ? 0 : progress.aloneSince() + STABLE_AFTER_MILLIS);
    }

    /** From the status if there is one. */
    public ReleaseProgress recovered() {
        FleetSpec.Recorded recorded = spec.recorded();
        return recorded == null ? afresh() : ReleaseProgress.resuming(spec.uid(), recorded, census(recorded.target()));
    }

    /** With no past. Any sets are an earlier resource's, and the largest was serving. */
    public ReleaseProgress afresh() {
        Census census = census(spec.revision());
        String serving = census.old().stream()
                .filter(servers -> servers.open() != null && servers.all().up() > 0)
                .max(Comparator.comparingInt(servers -> servers.all().up()))
                .map(RevisionServers::revision)
                .orElse(null);
        return ReleaseProgress.beginning(spec.uid(), serving, census, NodeWait.NONE, now);
    }

    public Census census(String target) {
        return Census.of(view, target, now).keeping(kept);
    }

    private ReleaseProgress tried(Situation situation, GateResults gateResults, int lowestReady) {
        ReleaseProgress progress = situation.progress();
        RevisionServers target = situation.target();
        // On a busy fleet no server waits in Ready for minReadySeconds, so staying up in a match counts too.
        boolean up = target.all().up() > 0
                && target.health().lastUpAt() >= progress.start().at()
                && target.health().crashed() == 0;
        long upSince = since(progress.upSince(), up && !progress.proven());
        boolean proven = progress.proven()
                || target.available() > 0
                || (upSince != 0 && now >= upSince + spec.minReadyMillis())
                || nothingToProve(situation, gateResults);
        int stuck = situation
                .oldStable()
                .filter(stable -> fresh && !stable.health().upLately())
                .map(RevisionServers::overdue)
                .orElse(0);
        Room room = fresh
                ? progress.room()
                        .observing(
                                situation.census(),
                                proven || progress.targetIsStable(),
                                gateResults.stableRefused(),
                                progress.start(),
                                spec.rules().nodeWaitSeconds(),
                                now)
                : progress.room();
        return progress.with()
                .room(room)
                .proven(proven)
                .upSince(proven ? 0 : upSince)
                .forfeited(Math.max(progress.forfeited(), stuck))
                .lowestReady(
                        progress.hasArrived() ? progress.lowestReady() : Math.min(progress.lowestReady(), lowestReady))
                .lowestUntilStable(
                        progress.targetIsStable()
                                ? progress.lowestUntilStable()
                                : Math.min(progress.lowestUntilStable(), lowestReady))
                .build();
    }

    private ReleaseProgress judged(Situation situation, GateResults gateResults) {
        ReleaseProgress progress = situation.progress();
        long aloneSince = since(progress.aloneSince(), !progress.targetIsStable() && servesAloneAndWell(situation));
        boolean promoted = (gateResults.passed()
                        && !gateResults.awaitsMatches()
                        && !gateResults.paused()
                        && aloneSince != 0
                        && now >= aloneSince + STABLE_AFTER_MILLIS)
                || nothingToProve(situation, gateResults);
        return progress.with()
                .stable(promoted ? progress.target() : progress.stable())
                .room(fresh ? progress.room().judging(situation) : progress.room())
                .aloneSince(aloneSince)
                .arrivedGeneration(hasArrived(situation) ? spec.generation() : progress.arrivedGeneration())
                .build();
    }

    /** A fleet of no servers cannot try a revision, and must not keep the old one for that. */
    private boolean nothingToProve(Situation situation, GateResults gateResults) {
        return fresh
                && !gateResults.awaitsMatches()
                && !gateResults.paused()
                && situation.desired() == 0
                && situation.demand().problem() == null
                && situation.isAccepted();
    }

    private static boolean servesAloneAndWell(Situation situation) {
        RevisionServers target = situation.target();
        return situation.progress().proven()
                && situation.census().targetIsAlone()
                && !situation.failsTheFloor()
                && target.all().up() > 0
                && !target.crashesOften();
    }

    private boolean hasArrived(Situation situation) {
        RevisionServers target = situation.target();
        ReleaseProgress progress = situation.progress();
        // A release is done when it fills the room that its predecessor had. A scale-up is not.
        boolean replacing = !progress.hasArrived()
                && progress.start().room() > 0
                && target.all().up() > 0;
        int wanted = replacing ? situation.attainable() : situation.budget().spare();
        int enough =
                target.refilling() > 0 ? Math.min(wanted, situation.floors().ofRelease()) : wanted;
        return fresh
                && situation.isAccepted()
                && situation.census().targetIsAlone()
                && !situation.failsTheFloor()
                && target.available() + target.refilling() >= enough;
    }

    /** No clock runs on a stale view. */
    private long since(long began, boolean holds) {
        return Times.since(began, holds && fresh, now);
    }
}
