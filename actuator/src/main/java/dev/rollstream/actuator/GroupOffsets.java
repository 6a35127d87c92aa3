package dev.rollstream.actuator;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits the offsets of a member of a consumer group, and only those that have moved. */
final class GroupOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
    private static final Duration COMMIT_TIME = Duration.ofSeconds(2);

    /** Pulses move the offsets too, and a group that left them uncommitted would seem to lag. */
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(30);

    private final Map<TopicPartition, Long> committed = new HashMap<>();
    private Instant lastCommit = Instant.EPOCH;

    /** It leaves out a partition whose leader has yet to confirm its position. */
    static Map<TopicPartition, Long> positionsOf(Consumer<String, byte[]> consumer) {
        Map<TopicPartition, Long> positions = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            try {
                positions.put(partition, consumer.position(partition, Duration.ZERO));
            } catch (TimeoutException e) {
                LOG.debug("{} has no position yet", partition, e);
            }
        }
        return positions;
    }

    boolean areOld(Instant now) {
        return now.isAfter(lastCommit.plus(LONGEST_INTERVAL));
    }

    /** Whether Kafka has taken them. It takes none from a member whose partitions may be another's by now. */
    boolean commit(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> positions, Instant now) {
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        positions.forEach((partition, position) -> {
            if (!position.equals(committed.get(partition))) {
                moved.put(partition, new OffsetAndMetadata(position));
            }
        });
        if (moved.isEmpty()) {
            return true;
        }
        try {
            consumer.commitSync(moved, COMMIT_TIME);
        } catch (CommitFailedException | RebalanceInProgressException | RetriableException e) {
            LOG.info("Commands wait until their offsets are committed: {}", e.getMessage());
            return false;
        }
        committed.putAll(positions);
        lastCommit = now;
        return true;
    }

    void forget() {
        committed.clear();
        lastCommit = Instant.EPOCH;
    }
}
