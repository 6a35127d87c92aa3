package dev.rollstream.orchestrator.stream;

import java.util.HashMap;
import java.util.Map;

/**
 * Chooses the partition for one task's pulses.
 *
 * <p>A pulse goes behind its cluster's commands, so that it is held up whenever they are. Where there have been none for
 * a while, it goes with the pulses of the thread's other tasks, which are in the same transaction. They then cost one
 * batch and one transaction marker, and not one of each for every partition.
 */
final class PulsePartitions {
    /** Longer than the pause before an unanswered command is issued again. */
    private static final long QUIET_AFTER_MILLIS = 60_000;

    /** Shorter than the time between two pulses, so that no partition is used after its task has left the thread. */
    private static final long SHARED_FOR_MILLIS = 1_000;

    private record Shared(int partition, long since) {}

    private static final ThreadLocal<Shared> SHARED = new ThreadLocal<>();

    private final int own;
    private final long startedAt;
    private final Map<String, Long> lastCommandAt = new HashMap<>();

    PulsePartitions(int own, long now) {
        this.own = own;
        this.startedAt = now;
    }

    void commandSent(String cluster, long now) {
        lastCommandAt.put(cluster, now);
    }

    int next(String cluster, long now) {
        if (now < lastCommandAt.getOrDefault(cluster, startedAt) + QUIET_AFTER_MILLIS) {
            return own;
        }
        Shared shared = SHARED.get();
        if (shared == null || Math.abs(now - shared.since()) >= SHARED_FOR_MILLIS) {
            shared = new Shared(own, now);
            SHARED.set(shared);
        }
        return shared.partition();
    }
}
