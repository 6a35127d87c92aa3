package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.RevisionServers;

/**
 * A trial or a replacement that stops at the share which a step or a pause gives the target. The stable set stays open
 * for the rest, and makes up the floor if the target fails.
 */
record HoldMode(Situation situation, TargetShare share) {
    IdleGoal goal() {
        boolean proven = situation.progress().proven();
        IdleGoal unheld = proven ? new ReplaceMode(situation).goal() : new TrialMode(situation).goal();
        int newIdle = proven ? situation.idleThatFit(share.newIdle()) : Math.min(share.newIdle(), unheld.newIdle());
        int oldIdle = withinTheRoom(Math.max(rest(), unheld.oldIdle()));
        String why = share.why() + ", so older revisions keep " + oldIdle + " of "
                + situation.budget().spare() + " spare";
        return new IdleGoal(IdleGoal.Mode.HOLD, newIdle, oldIdle, 0, unheld.mustLeaveReady(), why);
    }

    /** The spare servers beyond the target's share, and any that are started ahead of a drain. */
    private int rest() {
        int attainable = situation.attainable();
        // A target that has no idle server on a node must be given room, or its checks and its step would never pass.
        boolean hasNoPlace = !situation.progress().proven() || (!share.paused() && placedIdle() == 0);
        int surplus = hasNoPlace && situation.needsRoom() ? 0 : share.surplus();
        int rest = Math.min(attainable, Math.max(0, attainable - share.newIdle()) + surplus);
        int unspentSurge = Math.max(
                0, situation.ceiling() - situation.held() - situation.demand().keptIdle() - rest - share.newIdle());
        return rest + Math.min(situation.surgeForDrains(), unspentSurge);
    }

    private int withinTheRoom(int oldIdle) {
        RevisionServers target = situation.target();
        Room room = situation.progress().room();
        // A place looks unused until the scheduler has filled it, so a target whose server followed gets another try.
        boolean followed =
                room.lastSpentAt() != 0 && room.lastSpentAt() <= target.health().lastUpAt();
        boolean moreMayFit =
                (room.unfit() && !followed) || situation.heldInTheRoom() + situation.attainable() > room.pods();
        if (situation.progress().proven() && situation.needsRoom() && !room.crowded() && moreMayFit) {
            // Only the stable revision's pods can show whether the cluster is full, or the target's do not fit.
            return Math.max(oldIdle, situation.attainable() - placedIdle());
        } else if (share.paused() && !situation.progress().proven() && situation.needsRoom()) {
            // No deadline will end this trial, and only the stable revision's pods can show that the cluster has grown.
            return Math.max(oldIdle, situation.budget().floor());
        } else if (room.contestedUntil() != 0) {
            // Pods that the stable set orders beyond the room are cancelled as soon as the target's next one waits.
            int left = situation.spareThatFits() - Math.min(share.newIdle(), target.idleOrOrdered());
            return Math.min(oldIdle, Math.max(left, situation.census().sumOfOld(RevisionServers::idleOrOrdered)));
        }
        return oldIdle;
    }

    private int placedIdle() {
        RevisionServers target = situation.target();
        return Math.max(0, target.all().idle() - target.pods().unschedulable());
    }
}
