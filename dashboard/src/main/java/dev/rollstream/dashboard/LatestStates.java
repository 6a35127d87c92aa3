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
import org.jspecify.annotations.Nullable;

/** The latest state of every rollout. It outlasts a Kafka session, so an outage leaves the last that was known. */
final class LatestStates {
    private final Map<String, Map<RolloutKey, RolloutState>> byCluster = new HashMap<>();
    private @Nullable Instant currentAt;

    synchronized void replace(Map<RolloutKey, RolloutState> all) {
        byCluster.clear();
        all.forEach(this::put);
    }

    synchronized void apply(StateReader.Change change) {
        change.state().ifPresentOrElse(state -> put(change.key(), state), () -> remove(change.key()));
    }

    private void put(RolloutKey key, RolloutState state) {
        byCluster.computeIfAbsent(key.cluster(), first -> new HashMap<>()).put(key, state);
    }

    private void remove(RolloutKey key) {
        byCluster.computeIfPresent(key.cluster(), (cluster, states) -> {
            states.remove(key);
            return states.isEmpty() ? null : states;
        });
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
        byCluster.values().forEach(states -> states.forEach((key, state) -> sorted.put(key.toString(), state)));
        return List.copyOf(sorted.values());
    }

    synchronized Set<String> clusters() {
        return Set.copyOf(byCluster.keySet());
    }

    synchronized Optional<RolloutState> of(RolloutKey key) {
        return Optional.ofNullable(byCluster.get(key.cluster())).map(states -> states.get(key));
    }
}
