package dev.rollstream.actuator;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;

/**
 * Starts a partition that the group has never read one minute back, where the commands have not expired yet.
 *
 * <p>auto.offset.reset=by_duration means the same, but on a partition with no record that recent, as on every first
 * start, the consumer finds no position and stalls for 30 s.
 */
final class RecentStart {
    private static final Duration LOOK_BACK = Duration.ofMinutes(1);

    private RecentStart() {}

    static void seek(Consumer<String, byte[]> consumer, Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(Set.copyOf(partitions));
        long since = Instant.now().minus(LOOK_BACK).toEpochMilli();
        Map<TopicPartition, Long> unread = partitions.stream()
                .filter(partition -> committed.get(partition) == null)
                .collect(Collectors.toMap(partition -> partition, partition -> since));
        if (unread.isEmpty()) {
            return;
        }
        // The ends first, so that a record that arrives between the two requests is not passed over.
        Map<TopicPartition, Long> ends = consumer.endOffsets(unread.keySet());
        Map<TopicPartition, OffsetAndTimestamp> recent = consumer.offsetsForTimes(unread);
        ends.forEach((partition, end) -> {
            OffsetAndTimestamp first = recent.get(partition);
            consumer.seek(partition, first == null ? end : first.offset());
        });
    }
}
