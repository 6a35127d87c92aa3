package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** When each rollout's objects are checked against the orchestrator's, and whether a digest will do for that. */
final class DigestSchedule {
    /** With a minute for the snapshots that a digest can call for, whatever was missed is found in half an hour. */
    private static final long PERIOD_MILLIS = Duration.ofMinutes(29).toMillis();

    /** Keys that share a turn mostly share a partition too, so that their digests share a batch. */
    private static final int TURNS = 48;

    private static final long TURN_MILLIS = PERIOD_MILLIS / TURNS;

    /** By partition, when an orchestrator that knows no digests was last heard there. */
    private final Map<Integer, Instant> earlierReleaseAt = new HashMap<>();

    private @Nullable Long lastTurn;

    /** The keys whose turn has come since the last call. A clock that was set back starts the count afresh. */
    List<RolloutKey> takeDue(Instant now, Supplier<Collection<RolloutKey>> keys) {
        long turn = Math.floorDiv(now.toEpochMilli(), TURN_MILLIS);
        long passed = lastTurn == null ? 0 : turn - lastTurn;
        lastTurn = turn;
        return passed <= 0
                ? List.of()
                : keys.get().stream()
                        .filter(key -> Math.floorMod(turn - key.partition(TURNS), TURNS) < passed)
                        .toList();
    }

    void hear(Pulse pulse, Instant now) {
        if (pulse.getHeardUpTo().equals(Instant.EPOCH)) {
            earlierReleaseAt.put(pulse.getPartition(), now);
        }
    }

    /** Also for one period after an upgrade, in which the new orchestrator learns what the old one did not store. */
    boolean needsSnapshots(int partition, Instant now) {
        Instant at = earlierReleaseAt.get(partition);
        return at != null && now.isBefore(at.plusMillis(PERIOD_MILLIS + 2 * TURN_MILLIS));
    }
}
