package dev.rollstream.dashboard;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Whether a state still holds. A rollout at rest publishes nothing, and so does one that no orchestrator decides for. Only
 * the pulse of its partition tells the two apart.
 */
final class Confirmations {
    private record Source(String cluster, int partition) {}

    private final Map<Source, Instant> pulses = new HashMap<>();
    private int partitions = 1;
    private Set<String> believed = Set.of();

    /** The states of clusters whose pulses may not be read are all believed. */
    synchronized void expect(int partitionsOfTopics, Set<String> forbiddenClusters) {
        partitions = partitionsOfTopics;
        believed = forbiddenClusters;
    }

    synchronized void hear(String cluster, Pulse pulse) {
        pulses.merge(new Source(cluster, pulse.getPartition()), pulse.getAt(), Confirmations::later);
    }

    /** The last time at which the state was known to hold, if that is too long ago. */
    synchronized Optional<Instant> unconfirmedSince(RolloutState state, Instant now) {
        var source = new Source(state.getCluster(), RolloutKey.ofState(state).partition(partitions));
        return Optional.of(later(state.getUpdatedAt(), pulses.getOrDefault(source, Instant.EPOCH)))
                .filter(at -> !believed.contains(state.getCluster())
                        && at.plus(Outages.STALE_AFTER).isBefore(now));
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
