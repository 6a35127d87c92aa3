package dev.rollstream.dashboard;

import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest state of every rollout. It outlasts a Kafka session, so an outage leaves the last that was known. */
final class LatestStates {
    private final Map<RolloutKey, RolloutState> states = new HashMap<>();
    private @Nullable Instant currentAt;

    synchronized void replace(Map<RolloutKey, RolloutState> all) {
        states.clear();
        states.putAll(all);
    }

    synchronized void apply(StateReader.Change change) {
        change.state().ifPresentOrElse(state -> states.put(change.key(), state), () -> states.remove(change.key()));
    }

    synchronized void confirm(Instant at) {
        currentAt = at;
    }

    /** When it last had all that rollout-state had. Empty until it has been read once. */
    synchronized Optional<Instant> currentAt() {
        return Optional.ofNullable(currentAt);
    }

    /** In the order of their keys. */
    synchronized List<RolloutState> all() {
        Map<String, RolloutState> sorted = new TreeMap<>();
        states.forEach((key, state) -> sorted.put(key.toString(), state));
        return List.copyOf(sorted.values());
    }

    synchronized Set<String> clusters() {
        return states.keySet().stream().map(RolloutKey::cluster).collect(Collectors.toSet());
    }

    synchronized Optional<RolloutState> of(RolloutKey key) {
        return Optional.ofNullable(states.get(key));
    }
}
