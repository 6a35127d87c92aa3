package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the partitions in which one heartbeat can speak for every topic.
 *
 * <p>Each topic has heartbeats of its own because they must come behind its events. A pulse says up to when its engine
 * has heard them all, and is committed with the offsets. So if that is after a partition's last event, no engine will
 * ever find an event there still to be read, and it does not matter which topic the next heartbeat takes.
 */
final class QuietPartitions {
    /** So that a partition with an event every few seconds does not go back and forth. */
    private static final long QUIET_AFTER_MILLIS = 10_000;

    /** The next engine may be of a release that needs every topic's heartbeats, and must have them before it is stale. */
    private static final long PULSE_HOLDS_MILLIS = 8_000;

    private static final long NOT_YET = Long.MIN_VALUE;

    private final Set<RolloutKey> withNewEvents = new HashSet<>();
    private long[] lastEventAt = {};
    private long[] heardUpTo = {};

    /** An earlier session may have left events in any partition. */
    void startOver(int partitions) {
        lastEventAt = new long[partitions];
        heardUpTo = new long[partitions];
        Arrays.fill(lastEventAt, NOT_YET);
    }

    void eventQueued(RolloutKey key) {
        withNewEvents.add(key);
    }

    void hear(Pulse pulse) {
        heardUpTo[pulse.getPartition()] = pulse.getHeardUpTo().toEpochMilli();
    }

    /** Call it only once a session has begun. */
    BitSet at(Instant time) {
        long now = time.toEpochMilli();
        withNewEvents.forEach(key -> lastEventAt[key.partition(lastEventAt.length)] = NOT_YET);
        withNewEvents.clear();
        BitSet quiet = new BitSet();
        for (int partition = 0; partition < lastEventAt.length; partition++) {
            if (lastEventAt[partition] == NOT_YET) {
                // After a clock has been set back, heartbeats from before the event have later times than it.
                lastEventAt[partition] = Math.max(now, heardUpTo[partition]);
            }
            quiet.set(
                    partition,
                    heardUpTo[partition] >= lastEventAt[partition] + QUIET_AFTER_MILLIS
                            && Math.abs(now - heardUpTo[partition]) <= PULSE_HOLDS_MILLIS);
        }
        return quiet;
    }
}
