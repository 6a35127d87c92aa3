package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** When heartbeats fall due. Those of all kinds fall due with that of rollouts, so that it can stand for them. */
final class HeartbeatSchedule {
    private static final Duration PERIOD = Duration.ofSeconds(2);

    private final Map<ObjectKind, Instant> lastHeartbeat = new EnumMap<>(ObjectKind.class);
    private final Map<ObjectKind, Instant> dueHeartbeats = new EnumMap<>(ObjectKind.class);
    private Set<ObjectKind> lastHealthy = Set.of();

    void tick(Instant now, Set<ObjectKind> healthy) {
        for (ObjectKind kind : Topic.OBSERVED) {
            if (healthy.contains(kind) && passed(lastHeartbeat.get(kind), now)) {
                dueHeartbeats.put(kind, now);
            } else {
                dueHeartbeats.remove(kind);
            }
        }
        lastHealthy = Set.copyOf(healthy);
    }

    /** The due heartbeats that may go now, each with the time at which its watches were found healthy. */
    Map<ObjectKind, Instant> takeHeartbeats(Predicate<ObjectKind> mayGo) {
        Map<ObjectKind, Instant> taken = new EnumMap<>(dueHeartbeats);
        taken.keySet().removeIf(mayGo.negate());
        Instant ofRollouts = taken.get(ObjectKind.ROLLOUT);
        if (ofRollouts != null) {
            Topic.OBSERVED.stream()
                    .filter(lastHealthy::contains)
                    .filter(mayGo)
                    .forEach(kind -> taken.put(kind, ofRollouts));
        }
        dueHeartbeats.keySet().removeAll(taken.keySet());
        lastHeartbeat.putAll(taken);
        return taken;
    }

    /** A clock that was set back counts too, or all would be silent until it had caught up. */
    private static boolean passed(@Nullable Instant last, Instant now) {
        return last == null || Duration.between(last, now).abs().compareTo(PERIOD) >= 0;
    }
}
