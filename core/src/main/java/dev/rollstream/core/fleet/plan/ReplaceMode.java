package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.RevisionServers;

/**
 * Once the target has passed its trial, old revisions keep only the part of the floor that it does not cover yet.
 * {@link RevisionServers#covered} says what it covers, and {@link Situation#idleThatFit} says how far it may grow.
 */
record ReplaceMode(Situation situation) {
    IdleGoal goal() {
        RevisionServers target = situation.target();
        int floor = situation.floors().ofRelease();
        boolean crashingInWaves = crashesInWaves();
        int newIdle = situation.idleThatFit(situation.idleWanted());
        // Loose replacements that are surplus are retired in this same plan.
        int surplus = Math.min(target.loose().booting(), target.all().idle() - newIdle);
        int cancelled = Math.max(0, Math.min(target.refillingAndNotReady(), surplus));
        int oldIdle = crashingInWaves ? floor : Math.max(0, floor - Math.max(0, target.covered() - cancelled));
        // Once the target holds the floor by itself, to wait for players would only start more matches on old builds.
        boolean holdsTheFloor = !crashingInWaves && target.available() >= Math.max(1, floor);
        int leftToPlayers = holdsTheFloor
                ? 0
                : situation
                        .census()
                        .sumOfOld(old ->
                                situation.isRejected(old) ? 0 : old.health().taken());
        String why = "the floor is " + floor + " and " + target.revision() + " covers " + target.covered() + " ("
                + target.available() + " Ready, " + target.refilling() + " refilling, "
                + target.health().crashed() + " crashed)"
                + (crashingInWaves ? ", and the rest may crash too" : "")
                + (leftToPlayers > 0 ? "; players will take " + leftToPlayers + " more" : "");
        return new IdleGoal(
                oldIdle > 0 && situation.oldStable().filter(this::mustBackfill).isPresent()
                        ? IdleGoal.Mode.BACKFILL
                        : IdleGoal.Mode.REPLACE,
                newIdle,
                oldIdle,
                leftToPlayers,
                Floors.readyToLeave(floor, target.refillingAndNotReady() - cancelled),
                why);
    }

    /**
     * Whether the stable revision must start servers. Its set stays open for as long as the target is failing, because a
     * target in a crash loop meets the floor now and then, and the set would be closed and opened again each time.
     */
    private boolean mustBackfill(RevisionServers stable) {
        return situation.failsTheFloor()
                || (stable.open() != null && situation.target().isFailing())
                || awaitsNodes(stable);
    }

    /**
     * A build that crashes at a certain age does so in the waves in which it was started, and the first is the smallest.
     * So once crashes have taken the target below the floor, old revisions keep the whole floor until crashes are rare.
     */
    private boolean crashesInWaves() {
        RevisionServers target = situation.target();
        return target.health().crashed() > 1
                && target.crashesOften()
                && situation
                        .oldStable()
                        .filter(stable -> !stable.crashesOften())
                        .filter(stable -> stable.open() != null
                                || target.covered() < situation.floors().ofRelease())
                        .isPresent();
    }

    /**
     * While the target's pods wait for the image, or for nodes that they fit, only the stable revision can replace what
     * players take. Once its last server has gone, nothing says that its own pods would fare better.
     */
    private boolean awaitsNodes(RevisionServers stable) {
        RevisionServers.Health health = situation.target().health();
        boolean open = stable.open() != null;
        boolean busy = situation.census().sum(servers -> servers.health().taken()) > 0;
        boolean cold = health.slowToFetch() && (open ? busy || health.fetching() > 0 : busy && health.fetching() > 0);
        boolean unfit = situation.progress().room().unfit();
        return (cold || unfit)
                && (open || stable.all().up() > 0 || !situation.progress().hasArrived());
    }
}
