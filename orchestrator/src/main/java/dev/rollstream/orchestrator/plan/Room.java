package dev.rollstream.orchestrator.plan;

import dev.rollstream.orchestrator.view.Timeline;

/**
 * What a rollout has learnt about the room in its cluster.
 *
 * <p>With less room than {@code desired}, a floor taken from the spare servers could never be reached, so it is taken
 * from what the fleet has had. That figure does not fall when a server is retired, or the floor would sink with every
 * one whose place another workload took.
 *
 * @param pods the most pods that the fleet has had on nodes during the rollout
 * @param crowded whether pods that are known to fit have found no node; an untried template's may fit nowhere
 * @param lastSpentAt when a server that had a node was last given up, or 0
 */
public record Room(int pods, boolean crowded, long lastSpentAt) {
    private static final long REMEASURE_MILLIS = 60_000;

    Room observing(Census census, boolean proven, long startedAt, long now) {
        int placed = census.sum(cohort -> cohort.pods().placed());
        boolean noRoom = census.old().stream().anyMatch(Cohort::lacksRoom)
                || (proven && census.target().lacksRoom());
        int most = now >= remeasuresAt(census, startedAt) ? placed : Math.max(pods, placed);
        return new Room(most, crowded || noRoom, lastSpentAt);
    }

    /**
     * The cluster may have shrunk. It is safe to measure it again when the rollout has waited a while, and all that it
     * gave up was followed by a new server.
     */
    long remeasuresAt(Census census, long startedAt) {
        long lastUpAt = census.target().form().lastUpAt();
        return census.target().lacksRoom() && lastSpentAt <= lastUpAt
                ? Math.max(startedAt, lastUpAt) + REMEASURE_MILLIS
                : Timeline.NEVER;
    }
}
