package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.ServerSet;
import org.jspecify.annotations.Nullable;

/**
 * Opens, grows and shrinks the sets that serve.
 *
 * <p>Agones may take a Ready server for every unit that a set shrinks, even with others still booting. So a set shrinks
 * only as far as the worst case allows, and the rest follows as its booting servers get Ready. If they never do, the set
 * is closed, which lets the booting ones be retired first. So is a set whose surplus of unready servers is larger than the
 * whole fleet: to wait for those would be to start them all.
 */
final class SetSizer {
    /** Agones starts so many at once, so a smaller surplus is not worth a new set. */
    private static final int AGONES_BATCH = 64;

    private final Situation situation;
    private final IdleGoal goal;
    private final PlannedActions actions;

    SetSizer(Situation situation, IdleGoal goal, PlannedActions actions) {
        this.situation = situation;
        this.goal = goal;
        this.actions = actions;
    }

    /** The target has a set as soon as it may, even an empty one: that is how Agones' verdict on its template is learnt. */
    void sizeTarget(int idle) {
        RevisionServers target = situation.target();
        TargetShare share = situation.share();
        if (target.open() == null && share != null && !share.mayOpenSet()) {
            return;
        }
        Budget budget = situation.budget();
        String reason = goal.newIdle() + " idle servers of " + target.revision() + " are wanted: " + situation.desired()
                + " desired, " + situation.held() + " held"
                + (situation.overlap() == 0
                        ? ""
                        : ", " + situation.overlap() + " in place of held ones that are closed to players")
                + (situation.census().targetIsAlone()
                        ? ""
                        : ", " + situation.census().sumOfOld(RevisionServers::idleOrOrdered) + " old idle, surge "
                                + budget.surge());
        // Traffic alone can hold Ready under the floor. A surplus must still be able to go.
        int buffer = Floors.readyToLeave(budget.spare(), target.refillingAfterShrinking(idle));
        int floor = situation.floors().ofScaleDown();
        int keptSurplus = size(target, idle, situation.maxServers(), floor, Math.min(floor, buffer), reason);
        if (keptSurplus > budget.unavailable()) {
            closeIfStuck(target, keptSurplus);
        }
    }

    void sizeStable(RevisionServers stable, int idle) {
        if (stable.open() == null && idle == 0) {
            return;
        }
        int mustLeave = Floors.readyToLeave(goal.mustLeaveReady(), stable.refillingAfterShrinking(idle));
        int keptSurplus = size(stable, idle, null, goal.mustLeaveReady(), mustLeave, goal.why());
        // Under a share, the surplus may also be what keeps the target from being asked for more.
        TargetShare share = situation.share();
        int due = share == null ? goal.newIdle() : share.newIdle();
        boolean blocksTarget = situation.target().pods().placed() < Math.max(1, due);
        if (keptSurplus > 0 && goal.newIdle() == 0 && stable.health().crashed() > 0) {
            // Its booting servers are never stuck, only always new, and the surplus leaves the target no room to start.
            actions.close(stable.open(), "it must lose " + keptSurplus + " servers, and its own keep crashing");
        } else if (keptSurplus > (blocksTarget ? 0 : situation.budget().unavailable())) {
            closeIfStuck(stable, keptSurplus);
        }
    }

    /** Returns how many surplus servers the set has to keep for now. Replacements make up the rest of the floor. */
    private int size(
            RevisionServers servers, int idle, @Nullable Integer ceiling, int floor, int mustLeave, String reason) {
        ServerSet set = servers.open();
        Counts inSet = servers.inSet();
        int wanted = Math.max(0, inSet.held() + idle - (idle == 0 ? situation.overflow() : 0));
        if (set == null) {
            // Packed allocation breaks ties by name. A share can be held down by refilling later, but not pushed up so.
            boolean sortsFirst = situation.share() != null && servers.equals(situation.target());
            actions.add(new FleetAction.Open(servers.revision(), wanted, ceiling, sortsFirst), reason);
            return 0;
        }
        FleetAction.SetId id = FleetAction.SetId.of(set);
        int keptSurplus = 0;
        if (wanted > set.replicas()) {
            actions.add(new FleetAction.Grow(id, set.generation(), wanted, ceiling), reason);
        } else if (wanted < set.replicas()) {
            int ready = actions.readyLeft() + servers.atRiskInSet();
            int toSpare =
                    Math.max(servers.atRiskInSet(), Math.min(ready - mustLeave, beyondItsOwnFloor(servers, idle)));
            int safe = Census.readyAtRisk(inSet, wanted) <= toSpare ? wanted : inSet.live() - toSpare;
            int unwanted = set.replicas() - Math.max(wanted, inSet.up());
            if (inSet.ready() > toSpare && unwanted > Math.max(AGONES_BATCH, situation.desired())) {
                actions.close(set, "it has ordered " + unwanted + " servers that are no longer wanted");
                return 0;
            } else if (inSet.ready() > 0
                    && set.replicas() > inSet.live()
                    && (actions.spendsReady() || situation.keepsMoreThanRecorded())) {
                // With the servers that Agones is about to start it may cost a Ready one. Another action has spent
                // that, or the actuator would count a kept revision's in its place.
                return 0;
            } else if (safe < set.replicas()) {
                actions.add(new FleetAction.Shrink(id, set.generation(), safe, mustLeave, floor - mustLeave), reason);
                // Agones may start what the set has ordered before it hears of this, and then take a Ready server.
                int idleOnceFilled = inSet.idle() + Math.max(0, set.replicas() - inSet.live());
                actions.spend(
                        Census.readyAtRisk(inSet.ready(), idleOnceFilled, inSet.held(), safe) - servers.atRiskInSet());
            } else {
                keptSurplus = set.replicas() - wanted;
            }
        }
        if (!set.settings().equals(situation.spec().settings())) {
            actions.add(new FleetAction.Configure(id), "scheduling, priorities or allocationOverflow have changed");
        }
        return keptSurplus;
    }

    private int beyondItsOwnFloor(RevisionServers servers, int idle) {
        TargetShare share = situation.share();
        return share != null && share.protocolsDiffer()
                ? servers.inSet().ready() - Floors.readyToLeave(idle, servers.refillingAfterShrinking(idle))
                : Integer.MAX_VALUE;
    }

    private void closeIfStuck(RevisionServers servers, int keptSurplus) {
        if (servers.health().slowToBoot() > 0) {
            actions.close(
                    servers.open(),
                    "it must lose " + keptSurplus + " servers, and Agones might take Ready ones and leave the "
                            + servers.health().slowToBoot() + " that are stuck");
        }
    }
}
