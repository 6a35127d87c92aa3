package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.rollout.ClosingNotice;
import org.jspecify.annotations.Nullable;

/**
 * Turns an {@link IdleGoal} into actions, across all revisions at once.
 *
 * <p>Shrinking an old set works badly: Agones picks the victims, and starts old servers as old matches end. So an old
 * set is closed, and its idle servers are retired singly once they are seen to be loose. Only the target, and the stable
 * revision while it serves, have an open set.
 *
 * <p>To <i>close</i> a set is to delete it and leave its servers running. They are then <i>loose</i>, and nothing
 * replaces them. To <i>retire</i> a server is to set its state to Shutdown.
 */
public final class Planner {
    private final Situation situation;
    private final IdleGoal goal;
    private final PlannedActions actions;
    private final SetSizer sizer;
    private final AcceptingPlanner accepting;

    private Planner(Situation situation, IdleGoal goal) {
        this.situation = situation;
        this.goal = goal;
        this.actions = new PlannedActions(situation.census());
        this.sizer = new SetSizer(situation, goal, actions);
        this.accepting = new AcceptingPlanner(situation, goal);
    }

    public static Plan plan(Situation situation, IdleGoal goal) {
        return new Planner(situation, goal).plan();
    }

    /** For a rollout that is being deleted: everything idle goes, and matches play on. */
    public static Plan windDown(Census census, @Nullable FleetSpec spec) {
        return closeAll(census, spec, ClosingNotice.Reason.RELEASE, "the rollout has been deleted");
    }

    static Plan closeAll(Census census, @Nullable FleetSpec spec, ClosingNotice.Reason cause, String reason) {
        var notice =
                new ClosingNotice.Terms(cause, spec == null ? 0 : spec.rules().noticeSeconds());
        PlannedActions actions = new PlannedActions(census);
        for (RevisionServers servers : census.revisions()) {
            actions.close(servers.open(), reason);
            actions.retireBooting(servers, 0, reason);
            actions.retireReady(servers, 0, 0, reason);
            if (servers.all().acceptingHeld() > 0) {
                actions.add(FleetAction.Admit.closing(servers.revision(), 0, notice), reason);
            }
            actions.setNotices(servers, notice, reason);
            if (spec != null && spec.overflow()) {
                actions.markOverflow(servers, servers.all().allocated(), reason);
            }
        }
        return actions.plan();
    }

    /** Retirements are planned before shrinking, which may spend only the Ready servers that they leave. */
    private Plan plan() {
        RevisionServers stable = situation.oldStable().orElse(null);
        int overtakenReady = retireOvertaken(stable == null ? 0 : stable.safeReady());
        int stableInSet = stable == null ? 0 : retireStable(stable, overtakenReady);
        int targetInSet = retireSurplusOfTarget();
        if (stable != null && goal.stableServes()) {
            sizer.sizeStable(stable, stableInSet);
        } else if (stable != null) {
            actions.close(stable.open(), situation.target().revision() + " takes over: " + goal.why());
        }
        sizer.sizeTarget(targetInSet);
        replaceRetired(targetInSet);
        int mustLeave = mustLeaveForDrains();
        situation.census().revisions().forEach(servers -> actions.retireDisplaced(servers, mustLeave));
        accepting.label(actions);
        if (situation.spec().overflow()) {
            markOverflow();
        }
        return actions.plan();
    }

    /**
     * Has the target take each place as soon as it is given up. To wait until a retirement has been seen, and to grow the
     * set then, would leave the place empty for a second trip through Kafka. A fleet above its ceiling gives up places for
     * good.
     */
    private void replaceRetired(int targetInSet) {
        RevisionServers target = situation.target();
        ServerSet set = target.open();
        int replicas = target.inSet().held() + targetInSet;
        int more = Math.min(actions.retiredReady(), situation.idleWanted() - goal.newIdle());
        if (goal.mode() == IdleGoal.Mode.REPLACE
                && set != null
                && more > 0
                && replicas >= set.replicas()
                && situation.overflow() == 0
                && situation.headroom() >= target.idleOrOrdered()) {
            actions.replaceRetiredIn(
                    new FleetAction.ReplaceIn(
                            FleetAction.SetId.of(set), replicas, replicas + more, situation.maxServers()),
                    "it may then have " + (goal.newIdle() + more) + " idle servers");
        }
    }

    /**
     * While old Ready servers are being replaced, all that can be spared is the release's. It counts on the target's
     * servers, so a drain's command that was still under way would spend them a second time.
     */
    private int mustLeaveForDrains() {
        Census census = situation.census();
        return goal.mode() == IdleGoal.Mode.REPLACE && census.sumOfOld(RevisionServers::safeReady) > 0
                ? Integer.MAX_VALUE
                : Floors.readyToLeave(situation.floors().ofDrain(), census.sum(RevisionServers::refillingAndNotReady));
    }

    /**
     * Deals with the revisions that are neither target nor stable, and returns how many Ready servers they keep. Those
     * are kept only where the stable revision has too few.
     */
    private int retireOvertaken(int stableReady) {
        int kept = 0;
        for (RevisionServers servers : situation.census().old()) {
            if (servers.revision().equals(situation.progress().stable())) {
                continue;
            }
            String overtaken = servers.revision()
                    + (situation.isRejected(servers) ? " has been rejected for " : " has been overtaken by ")
                    + situation.target().revision();
            // With nothing to fall back on, this set may be all that serves, should Agones refuse the target.
            if (situation.isAccepted() || situation.oldStable().isPresent()) {
                actions.close(servers.open(), overtaken);
            }
            actions.retireBooting(servers, 0, overtaken);
            kept += servers.inSet().ready() - servers.atRiskInSet();
            int keep = within(goal.oldIdle() + goal.leftToPlayers() - stableReady - kept, accepting.keepable(servers));
            actions.retireReady(servers, keep, goal.mustLeaveReady(), goal.why());
            kept += keep;
        }
        // An open set's surplus goes once it is closed. Were stable servers retired for it now, both might go.
        return within(goal.oldIdle() + goal.leftToPlayers() - stableReady, kept);
    }

    /** Returns how many idle servers the stable revision's set must add to its loose ones. */
    private int retireStable(RevisionServers stable, int overtakenReady) {
        int wanted = Math.max(0, goal.oldIdle() - overtakenReady);
        int ready = within(goal.oldIdle() + goal.leftToPlayers() - overtakenReady, accepting.keepable(stable));
        boolean stuck = stable.health().slowToBoot() > 0 || stable.lacksRoom();
        int booting = stuck
                ? 0
                : within(wanted - ready - stable.inSet().idle(), stable.loose().booting());
        actions.retireBooting(
                stable, booting, stuck ? "servers of " + stable.revision() + " are not getting Ready" : goal.why());
        actions.retireReady(stable, ready, goal.mustLeaveReady(), goal.why());
        return Math.max(0, wanted - ready - booting);
    }

    /** The target has loose servers after a return to it, or when its own set was closed. Returns the set's share. */
    private int retireSurplusOfTarget() {
        RevisionServers target = situation.target();
        // When a share falls, the target's servers keep the floor until the stable revision's have replaced them.
        int floor = goal.mode() == IdleGoal.Mode.HOLD ? situation.floors().ofRelease() : 0;
        int forFloor = floor - (actions.readyLeft() - target.loose().ready());
        int ready = within(
                Math.max(goal.newIdle(), floor == 0 ? 0 : forFloor),
                target.loose().ready());
        int booting = within(
                goal.newIdle() - ready - target.inSet().idle(), target.loose().booting());
        String reason = "only " + goal.newIdle() + " idle servers of " + target.revision() + " are wanted";
        actions.retireBooting(target, booting, reason);
        actions.retireReady(
                target,
                ready,
                Math.max(floor, Math.min(ready, situation.floors().ofRelease())),
                reason);
        return Math.max(0, goal.newIdle() - ready - booting);
    }

    /** The marks cannot be taken back, so revisions that serve get the least, and the target last of all. */
    private void markOverflow() {
        Census census = situation.census();
        String surplus =
                census.all().allocated() + " servers are Allocated and " + situation.desired() + " are desired";
        int left =
                census.sum(servers -> accepting.serves(servers) ? servers.all().allocated() : 0) - situation.desired();
        for (RevisionServers servers : census.old()) {
            if (accepting.serves(servers)) {
                actions.markOverflow(servers, left, surplus);
                left -= servers.all().allocated();
            } else {
                // A game or an allocator may turn players away by the marks.
                int open = servers.shared() ? servers.heldAndOpen() : 0;
                actions.markOverflow(
                        servers,
                        Math.min(servers.all().allocated(), servers.all().held() - open),
                        servers.revision() + " has been replaced");
            }
        }
        actions.markOverflow(census.target(), left, surplus);
    }

    private static int within(int wanted, int available) {
        return Math.max(0, Math.min(wanted, available));
    }
}
