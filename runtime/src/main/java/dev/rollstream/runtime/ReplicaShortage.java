package dev.rollstream.runtime;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Finds a partition with too few replicas in sync to take a write. Kafka then still answers every question, and its
 * producers try again in silence, so nothing else tells that rollouts have stopped.
 */
public final class ReplicaShortage {
    private ReplicaShortage() {}

    /** One line about the first such partition. It asks Kafka only if some replica is out of sync. */
    public static Optional<String> among(Collection<TopicDescription> topics, TopicAdmin admin) {
        List<TopicDescription> degraded = topics.stream()
                .filter(topic -> topic.partitions().stream()
                        .anyMatch(partition ->
                                partition.isr().size() < partition.replicas().size()))
                .toList();
        if (degraded.isEmpty()) {
            return Optional.empty();
        }
        Map<String, Config> settings = admin.settingsOf(degraded);
        for (TopicDescription topic : degraded) {
            for (TopicPartitionInfo partition : topic.partitions()) {
                int inSync = partition.isr().size();
                int replicas = partition.replicas().size();
                int needed = Optional.ofNullable(settings.get(topic.name()))
                        .flatMap(config -> TopicFaults.valueOf(config, TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG))
                        .map(minimum -> Math.min(Integer.parseInt(minimum), replicas))
                        .orElse(1);
                if (inSync < needed) {
                    return Optional.of(
                            "Kafka takes no writes to partition %d of %s, which has %d of %d replicas in sync and needs %d: start its brokers"
                                    .formatted(partition.partition(), topic.name(), inSync, replicas, needed));
                }
            }
        }
        return Optional.empty();
    }
}
