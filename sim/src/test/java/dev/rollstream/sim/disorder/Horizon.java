package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;

/** The time up to which a reader of the event topics has truly heard of everything. Only the checks know it. */
final class Horizon {
    private record Arrival(long at, Observation heartbeat) {}

    private final Surroundings world;
    private final Deque<Arrival> tooRecent = new ArrayDeque<>();
    private final Map<ObjectKind, Long> heardUpTo = new EnumMap<>(ObjectKind.class);

    Horizon(Surroundings world) {
        this.world = world;
    }

    /** A heartbeat counts once all that it may have overtaken has arrived, and its watch may have been broken. */
    long after(Observation arrived) {
        if (arrived.getHeartbeat()) {
            tooRecent.add(new Arrival(world.now(), arrived));
        }
        long settledBy = world.now() - world.faults().unnoticed(Fault.EVENT_REORDERED);
        while (!tooRecent.isEmpty() && tooRecent.peek().at <= settledBy) {
            Observation heartbeat = tooRecent.remove().heartbeat;
            heardUpTo.merge(heartbeat.getKind(), heartbeat.getAt().toEpochMilli(), Math::max);
        }
        return heardUpTo.isEmpty()
                ? 0
                : Collections.min(heardUpTo.values()) - world.faults().unnoticed(Fault.WATCH_DROPPED_EVENTS);
    }
}
