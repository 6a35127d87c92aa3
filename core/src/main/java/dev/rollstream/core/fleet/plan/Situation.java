package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.demand.Demand;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.Strategy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A spec, a census and a rollout's progress, with the figures that follow from the three.
 *
 * @param held the Allocated and Reserved servers of all revisions
 * @param share null unless a step or a pause holds the target back
 */
public record Situation(
        FleetSpec spec,
        Census census,
        ReleaseProgress progress,
        Demand demand,
        int held,
        Budget budget,
        @Nullable TargetShare share) {
    static Situation of(FleetSpec spec, Census census, ReleaseProgress progress, Demand demand) {
        int held = census.held();
        int spare = Math.max(0, demand.desired() - held);
        boolean settled = progress.targetIsStable() && census.targetIsAlone();
        Budget budget = Budget.of(
                spec.strategy(), spare, settled ? spare : progress.start().ready());
        return new Situation(spec, census, progress, demand, held, budget, null);
    }

    public Situation within(@Nullable TargetShare limit) {
        return new Situation(spec, census, progress, demand, held, budget, limit);
    }

    public int desired() {
        return demand.desired();
    }

    public RevisionServers target() {
        return census.target();
    }

    /** The stable revision, when that is not the target. */
    public Optional<RevisionServers> oldStable() {
        return census.old().stream()
                .filter(servers -> servers.revision().equals(progress.stable()))
                .findFirst();
    }

    /**
     * The spare servers, or as many of them as fit once the cluster has shown that not all do. A Ready server on a
     * draining node is never given up for room, since it leaves none.
     */
    public int attainable() {
        int displaced = census.all().displacedReady();
        int leavingNoRoom = displaced == 0 ? 0 : Math.min(budget.spare(), displaced + budget.unavailable());
        return target().lacksRoom() ? Math.max(spareThatFits(), leavingNoRoom) : budget.spare();
    }

    /** The spare servers, or as many as the fleet has had room for if pods have waited for a node in vain in this rollout. */
    public int spareThatFits() {
        Room room = progress.room();
        if (!room.crowded() || !room.nodeWait().over()) {
            return budget.spare();
        }
        // A kept revision's places are no part of the room, but one that it is leaving goes to a pod that waits.
        int coming = census.kept().stream()
                .mapToInt(servers -> servers.pods().terminating())
                .sum();
        return Math.min(budget.spare(), Math.max(0, room.pods() + coming - heldInTheRoom()));
    }

    /** The room is measured without the kept revisions, as it is without any other workload. */
    int heldInTheRoom() {
        return census.all().held();
    }

    public Floors floors() {
        return new Floors(this);
    }

    /**
     * With no server to spare, those on a draining node can go only after their replacements have started. A release
     * that is under way has the surge to itself, unless a step or a pause holds it.
     */
    int surgeForDrains() {
        return budget.unavailable() == 0 && (census.targetIsAlone() || share != null)
                ? Math.min(budget.surge(), census.all().displacedReady())
                : 0;
    }

    /** The extra servers of {@link SharedServers#overlap}. It is 0 unless held servers can take more players. */
    int overlap() {
        return new SharedServers(this).overlap();
    }

    /** The idle servers that the target has once it serves alone. */
    int idleWanted() {
        return Math.max(budget.spare() + surgeForDrains(), desired() + overlap() - held);
    }

    /** The most live servers that the fleet may have when a new one is started. */
    public int ceiling() {
        int beside = share == null ? 0 : share.surplus();
        return desired() + Math.max(Math.max(budget.surge(), beside), overlap()) + demand.keptIdle();
    }

    /** The ceiling as the actuator counts, which is with the loose servers that reserved themselves and serve no one. */
    int maxServers() {
        return ceiling() + census.whole().sum(servers -> servers.loose().neverReady());
    }

    /** Whether a revision is kept that the resource's status does not list yet. The actuator goes by that. */
    boolean keepsMoreThanRecorded() {
        FleetSpec.Recorded recorded = spec.recorded();
        ReleaseReport release = recorded == null ? null : recorded.release();
        return release != null
                && census.kept().stream()
                        .anyMatch(servers -> release.kept().stream()
                                .noneMatch(listed -> listed.revision().equals(servers.revision())));
    }

    /** Whether pods with no node may still get one from an autoscaler. */
    public boolean awaitsNodes() {
        return !progress.room().nodeWait().over()
                && census.sum(servers -> servers.pods().unschedulable()) > 0;
    }

    /** Whether the target's pods get a node only if other servers give up theirs. */
    boolean needsRoom() {
        return target().lacksRoom() && !awaitsNodes();
    }

    /** As many of the wanted idle servers as the target has already, or as fit under the ceiling. */
    int idleThatFit(int wanted) {
        return Math.min(wanted, Math.max(headroom(), target().idleOrOrdered()));
    }

    /** The places under the ceiling that are left for the target's idle servers. */
    int headroom() {
        return ceiling() - held - census.sumOfOld(RevisionServers::idleOrOrdered) - census.keptIdle();
    }

    /** The held servers beyond {@code desired}, which are not to be replaced when their matches end. */
    int overflow() {
        return Math.max(0, held - desired() - overlap());
    }

    /** Whether these are the servers of a template that has been rolled back. */
    boolean isRejected(RevisionServers servers) {
        return servers.revision().equals(spec.revision()) && !servers.revision().equals(progress.target());
    }

    /** Whether Agones has taken the target's template. Until then, nothing that serves is given up for it. */
    public boolean isAccepted() {
        return target().open() != null || target().all().live() > 0 || progress.proven();
    }

    public boolean isRecreate() {
        return spec.strategy() instanceof Strategy.Recreate;
    }

    /** Whether failures of the target have put the floor out of reach of the servers that there are. */
    public boolean failsTheFloor() {
        int reach =
                target().covered() + census.sumOfOld(servers -> servers.loose().ready());
        return progress.proven()
                && target().isFailing()
                && reach < Math.max(floors().ofRelease(), Math.min(1, budget.spare()));
    }
}
