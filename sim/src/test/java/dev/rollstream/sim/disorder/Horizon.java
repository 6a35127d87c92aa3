package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** How much a reader of the event topics has truly heard. Only the checks know it. */
final class Horizon {
    static final int STALE_AFTER_MILLIS = 15_000;

    static final List<ObjectKind> KINDS =
            List.of(ObjectKind.ROLLOUT, ObjectKind.SET, ObjectKind.SERVER, ObjectKind.POD);

    /**
     * @param asOf the time up to which every change has arrived
     * @param heardUpTo the time up to which the heartbeats say so
     * @param seenMillis a clock that runs with the heartbeats, and stands still through a gap that made the view stale
     */
    record Sight(long asOf, long heardUpTo, long seenMillis) {
        static final Sight NONE = new Sight(0, 0, 0);

        /** A view is fresh for a while after its last heartbeat, and that time may be counted too. */
        long mostSeenMillis(long now) {
            return seenMillis + Math.min(STALE_AFTER_MILLIS, now - heardUpTo);
        }
    }

    private record Heartbeat(long countsAt, long vouchesFor) {}

    private static final class Topic {
        final Deque<Heartbeat> ahead = new ArrayDeque<>();
        final NavigableMap<Long, Long> watchedUpTo = new TreeMap<>(Map.of(0L, Long.MAX_VALUE));
        long asOf;
        long heardUpTo;
    }

    private final Surroundings world;
    private final Map<ObjectKind, Topic> topics = new EnumMap<>(ObjectKind.class);
    /** The start of each gap in the servers' events, by its end. */
    private final NavigableMap<Long, Long> gaps = new TreeMap<>();

    private Sight sight = Sight.NONE;

    Horizon(Surroundings world) {
        this.world = world;
        KINDS.forEach(kind -> topics.put(kind, new Topic()));
    }

    /** From now until the next list, this kind's heartbeats vouch for a watch that has shown nothing after {@code upTo}. */
    void watchBroke(ObjectKind kind, long upTo) {
        if (topics.containsKey(kind)) {
            topics.get(kind).watchedUpTo.put(world.now(), upTo);
        }
    }

    void listed(ObjectKind kind) {
        watchBroke(kind, Long.MAX_VALUE);
        if (kind == ObjectKind.SERVER) {
            endGap();
        }
    }

    /** A summary that was given up has been made again from the objects as they are, with none of their past. */
    void summaryRebuilt(long givenUpAt) {
        gaps.merge(world.now(), givenUpAt, Math::min);
    }

    /** Before this, servers may have passed through stages that the orchestrator never heard of. */
    long lastGapAt() {
        return gaps.lastKey();
    }

    boolean fellInAGap(long moment) {
        Map.Entry<Long, Long> gap = gaps.ceilingEntry(moment);
        return gap != null && gap.getValue() <= moment;
    }

    /** A list, or a snapshot, stands in for whatever had not arrived. */
    private void endGap() {
        gaps.putIfAbsent(world.now(), topics.get(ObjectKind.SERVER).asOf);
    }

    /** A heartbeat counts once the records that it has overtaken have arrived, which is by {@code overtakenUntil}. */
    Sight after(Observation arrived, long overtakenUntil) {
        if (!topics.containsKey(arrived.getKind())) {
            return sight;
        }
        if (arrived.getKind() == ObjectKind.SERVER && arrived.getSnapshot() != null && isWhole(arrived.getSnapshot())) {
            endGap();
        }
        for (ObjectKind kind : arrived.getAllKinds() ? KINDS : List.of(arrived.getKind())) {
            advance(topics.get(kind), arrived, overtakenUntil);
        }
        long heardUpTo = least(found -> found.heardUpTo);
        long advance = heardUpTo - sight.heardUpTo;
        sight = new Sight(
                least(found -> found.asOf), heardUpTo, sight.seenMillis + (advance > STALE_AFTER_MILLIS ? 0 : advance));
        return sight;
    }

    private static boolean isWhole(SnapshotRef snapshot) {
        return snapshot.getDigest() == null || snapshot.getCount() == 0;
    }

    private void advance(Topic topic, Observation arrived, long overtakenUntil) {
        if (arrived.getHeartbeat() && arrived.getExceptNamespaces().isEmpty()) {
            long at = arrived.getAt().toEpochMilli();
            topic.heardUpTo = Math.max(topic.heardUpTo, at);
            topic.ahead.add(new Heartbeat(
                    Math.min(overtakenUntil, world.now() + Faults.UNNOTICED_MILLIS),
                    Math.min(
                            at - Informer.LATENCY_MILLIS,
                            topic.watchedUpTo.lowerEntry(at).getValue())));
        }
        while (!topic.ahead.isEmpty() && topic.ahead.peek().countsAt < world.now()) {
            topic.asOf = Math.max(topic.asOf, topic.ahead.remove().vouchesFor);
        }
    }

    private long least(ToLongFunction<Topic> time) {
        long least = Long.MAX_VALUE;
        for (Topic topic : topics.values()) {
            least = Math.min(least, time.applyAsLong(topic));
        }
        return least;
    }
}
