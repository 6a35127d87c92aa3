package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.RevisionServers;

/**
 * Paces the closing of held servers that may take more players, so that a release or a drain takes no capacity from a fleet that
 * cannot grow.
 *
 * <p>Such a server empties only once it is closed, and holds its place until then. So the surge starts servers beside
 * the old ones, and an old one is closed for each that is up. With 4 replicas, all Allocated, and a surge of 1:
 *
 * <pre>
 * old open   old closed   new
 *     4          0         1 booting
 *     3          1         1
 *     3          0         1, and 1 booting     the closed one has emptied
 *     2          1         2
 * </pre>
 */
record SharedServers(Situation situation) {
    /** How many servers the fleet has beyond {@code desired}, in place of those that are closed or are to be. */
    int overlap() {
        if (!situation.demand().capped()
                || situation.isRecreate()
                || situation.share() != null
                || !situation.progress().proven()) {
            return 0;
        }
        RevisionServers target = situation.target();
        // After a rollback some of the target's are closed too, but only until they are opened again.
        int reopening = target.all().closedToPlayers() - target.all().readyClosedToPlayers();
        int onDrainingNodes =
                target.shared() ? Math.max(0, target.all().held() - target.heldAndStaying() - reopening) : 0;
        int old = situation
                .census()
                .whole()
                .sumOfOld(servers -> servers.shared() ? servers.all().held() : 0);
        return Math.min(budget().surge(), old + onDrainingNodes);
    }

    /** Whether old servers beyond {@code desired}, which empty only once they are closed, leave the trial no place. */
    boolean blockTheTrial(RevisionServers servers) {
        TargetShare share = situation.share();
        return servers.shared()
                && !servers.equals(situation.target())
                && situation.demand().capped()
                && !situation.progress().proven()
                && (share == null || share.mayOpenSet())
                && situation.desired() > 0
                && situation.held() > situation.desired()
                && situation.held() >= situation.ceiling();
    }

    /** How many of the outgoing ones must take players, beside so many servers of the revisions that serve. */
    int neededBeside(int serving) {
        return neededBeside(serving, situation.progress().proven() && (budget().surge() == 0 || situation.needsRoom()));
    }

    /** The same for those on draining nodes. A drain does not wait for a release that has the surge to itself. */
    int neededInDrainBeside(int serving) {
        return neededBeside(serving, overlap() == 0 || situation.needsRoom());
    }

    private int neededBeside(int serving, boolean makesRoom) {
        RevisionServers target = situation.target();
        boolean outOfRoom = target.lacksRoom()
                && target.covered() < Math.max(1, situation.budget().floor());
        if (situation.isRecreate() || !(situation.demand().capped() || outOfRoom)) {
            return 0;
        }
        return Math.max(0, situation.desired() - serving - (makesRoom ? budget().unavailable() : 0));
    }

    /** Every one of these servers is capacity, so percentages are of them all. */
    private Budget budget() {
        return Budget.of(situation.spec().strategy(), situation.desired(), situation.desired());
    }
}
