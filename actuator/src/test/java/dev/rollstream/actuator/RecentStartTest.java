package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RecentStartTest {
    private static final TopicPartition QUIET = new TopicPartition("rollout-commands", 0);
    private static final TopicPartition BUSY = new TopicPartition("rollout-commands", 1);
    private static final TopicPartition READ_BEFORE = new TopicPartition("rollout-commands", 2);

    @Test
    void aNewGroupStartsAtTheFirstRecentRecordOrElseAtTheEnd() {
        MockConsumer<String, byte[]> consumer = new MockConsumer<>("none") {
            @Override
            public synchronized Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(
                    Map<TopicPartition, Long> times) {
                return Map.of(BUSY, new OffsetAndTimestamp(40, 0));
            }

            @Override
            public synchronized Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
                return Map.of(READ_BEFORE, new OffsetAndMetadata(3));
            }
        };
        List<TopicPartition> partitions = List.of(QUIET, BUSY, READ_BEFORE);
        consumer.assign(partitions);
        consumer.seek(READ_BEFORE, 3);
        consumer.updateEndOffsets(Map.of(QUIET, 7L, BUSY, 50L, READ_BEFORE, 90L));

        RecentStart.seek(consumer, partitions);

        assertThat(partitions.stream().map(consumer::position)).containsExactly(7L, 40L, 3L);
    }
}
