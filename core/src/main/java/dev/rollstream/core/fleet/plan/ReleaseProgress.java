package dev.rollstream.core.fleet.plan;

import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.FleetSpec;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What the rollout of one revision remembers, beyond what can be counted.
 *
 * @param stable the revision to fall back on, if any has served well
 * @param proven whether a server of the target has got Ready, and stayed up for minReadySeconds
 * @param upSince since when the target has had a new server up and no crash, or 0
 * @param aloneSince since when the target has served alone and well, or 0
 * @param forfeited idle places that the stable revision has lost to the target, because it could not fill them
 * @param arrivedGeneration the last generation of the spec that was reached with this target, or 0
 * @param lowestUntilStable {@code lowestReady} stops once the target has the fleet, but it can still fail after that
 */
@RecordBuilder
public record ReleaseProgress(
        String rolloutUid,
        String target,
        @Nullable String stable,
        Start start,
        Room room,
        boolean proven,
        long upSince,
        long aloneSince,
        int forfeited,
        int lowestReady,
        long arrivedGeneration,
        int lowestUntilStable)
        implements ReleaseProgressBuilder.With {

    /** When the rollout began, and how many servers were Ready and had a node then. */
    public record Start(long at, int ready, int room) {}

    static ReleaseProgress beginning(
            String rolloutUid, @Nullable String stable, Census census, NodeWait nodeWait, long now) {
        Counts all = census.all();
        int room = Math.max(all.up(), census.sum(servers -> servers.pods().placed()));
        return ReleaseProgressBuilder.builder()
                .rolloutUid(rolloutUid)
                .target(census.target().revision())
                .stable(stable)
                .start(new Start(now, all.ready(), room))
                .room(Room.of(room, nodeWait))
                .lowestReady(all.ready())
                .lowestUntilStable(all.ready())
                .build();
    }

    /** Picks a rollout up from its status. A target that is up, with no old set open, has been through its trial. */
    static ReleaseProgress resuming(String rolloutUid, FleetSpec.Recorded recorded, Census census) {
        Counts target = census.target().all();
        // A game can reserve itself at any point of its boot.
        int shown = target.up() - (recorded.target().equals(recorded.stable()) ? 0 : target.reserved());
        boolean proven = shown > 0 && census.old().stream().allMatch(servers -> servers.open() == null);
        // The places that the fleet lacks may have been given up for the target. Measured anew, the floor would sink
        // again.
        boolean gainedNothing = !recorded.target().equals(recorded.stable())
                && target.up() == 0
                && census.sum(servers -> servers.pods().placed()) < recorded.roomAtStart();
        return ReleaseProgressBuilder.builder()
                .rolloutUid(rolloutUid)
                .target(recorded.target())
                .stable(recorded.stable())
                .start(new Start(recorded.startedAt(), recorded.readyAtStart(), recorded.roomAtStart()))
                .room(Room.of(recorded.roomAtStart(), NodeWait.NONE)
                        .withLastSpentAt(gainedNothing ? recorded.updatedAt() : 0))
                .proven(proven)
                .lowestReady(recorded.lowestReady())
                .lowestUntilStable(recorded.lowestReady())
                .build();
    }

    /** For the way back from a release, which keeps its low point. {@code lately} is the lowest since the last decision. */
    public ReleaseProgress rollingBack(ReleaseProgress rejected, int lately) {
        int lowest =
                Math.min(Math.min(lowestReady, lately), Math.min(rejected.lowestReady, rejected.lowestUntilStable));
        return withLowestReady(lowest).withLowestUntilStable(lowest);
    }

    public boolean targetIsStable() {
        return target.equals(stable);
    }

    /** Whether the target has ever had the fleet to itself. */
    public boolean hasArrived() {
        return arrivedGeneration != 0;
    }

    /** Whether the target was, at that moment, in the minute for which it must serve alone and well. */
    public boolean isInItsMinute(long moment) {
        return aloneSince != 0 && moment < aloneSince + ProgressTracker.STABLE_AFTER_MILLIS;
    }

    /**
     * Notes that a server that has a node is being given up. If it is the first, places that the fleet has gained since
     * the start count as its own, or their loss would pass for a smaller cluster.
     */
    public ReleaseProgress spending(Census census, long now) {
        int placed = room.lastSpentAt() == 0 ? census.all().up() : 0;
        return withRoom(room.withLastSpentAt(now))
                .withStart(new Start(start.at(), start.ready(), Math.max(start.room(), placed)));
    }
}
