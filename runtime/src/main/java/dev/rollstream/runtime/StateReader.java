package dev.rollstream.runtime;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows rollout-state from its beginning, skipping garbage. For one thread. */
public final class StateReader implements AutoCloseable {
    /** A rollout's new state, which is empty once it has been deleted. */
    public record Change(RolloutKey key, Optional<RolloutState> state) {}

    private static final Logger LOG = LoggerFactory.getLogger(StateReader.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Consumer<String, byte[]> consumer;
    private final WireFormat<RolloutState> format;
    private final List<TopicPartition> partitions;
    private final Map<RolloutKey, RolloutState> states = new HashMap<>();

    public StateReader(KafkaSession session) {
        this.format = session.format(Topic.STATE);
        this.partitions = session.partitionsOf(Topic.STATE);
        // Requests to a broker queue behind a fetch that is waiting for records.
        this.consumer = session.consumer(Map.of(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest", ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100));
        consumer.assign(partitions);
    }

    /** Every rollout's latest state, after a {@link #catchUp}. */
    public Map<RolloutKey, RolloutState> readAll() {
        catchUp();
        return Map.copyOf(states);
    }

    /**
     * Reads to the current end, and gives the last change of each rollout that had one. Only that one is decoded, unless
     * a rollout's last record is garbage.
     *
     * @throws TimeoutException when Kafka stops answering
     */
    public List<Change> catchUp() {
        Map<RolloutKey, Change> latest = new HashMap<>();
        java.util.function.Consumer<Change> keep = change -> latest.put(change.key(), change);
        Map<TopicPartition, Long> starts = new HashMap<>();
        partitions.forEach(partition -> starts.put(partition, consumer.position(partition, PATIENCE)));
        try {
            if (!readLastRecords(keep)) {
                starts.forEach(consumer::seek);
                readToEnd(record -> read(record).ifPresent(keep));
            }
        } catch (RuntimeException kafkaOrRegistryIsAway) {
            starts.forEach(consumer::seek);
            throw kafkaOrRegistryIsAway;
        }
        latest.values().forEach(this::apply);
        return List.copyOf(latest.values());
    }

    /** False if some rollout's last record is garbage, which hides the state before it. */
    private boolean readLastRecords(java.util.function.Consumer<Change> action) {
        Map<String, ConsumerRecord<String, byte[]>> last = new HashMap<>();
        readToEnd(record -> last.put(String.valueOf(record.key()), record));
        for (var entry : last.entrySet()) {
            Optional<Change> change = read(entry.getValue());
            if (change.isEmpty() && RolloutKey.parse(entry.getKey()).isPresent()) {
                return false;
            }
            change.ifPresent(action);
        }
        return true;
    }

    private void readToEnd(java.util.function.Consumer<ConsumerRecord<String, byte[]>> action) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, PATIENCE);
        long progressAt = System.nanoTime();
        long left = leftBefore(ends);
        while (left > 0) {
            consumer.poll(Duration.ofMillis(50)).forEach(action);
            long leftBefore = left;
            left = leftBefore(ends);
            if (left < leftBefore) {
                progressAt = System.nanoTime();
            } else if (System.nanoTime() - progressAt > PATIENCE.toNanos()) {
                throw new TimeoutException("no record came for " + PATIENCE.toSeconds() + " s");
            }
        }
    }

    /** The changes since the last read, after waiting at most this long for one. */
    public List<Change> poll(Duration timeout) {
        ConsumerRecords<String, byte[]> records = consumer.poll(timeout);
        List<Change> changes = new ArrayList<>();
        try {
            records.forEach(record -> read(record).ifPresent(changes::add));
        } catch (RuntimeException registryIsAway) {
            records.partitions()
                    .forEach(partition -> consumer.seek(
                            partition, records.records(partition).get(0).offset()));
            throw registryIsAway;
        }
        changes.forEach(this::apply);
        return changes;
    }

    private void apply(Change change) {
        change.state().ifPresentOrElse(state -> states.put(change.key(), state), () -> states.remove(change.key()));
    }

    private long leftBefore(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - consumer.position(end.getKey(), PATIENCE)))
                .sum();
    }

    private Optional<Change> read(ConsumerRecord<String, byte[]> record) {
        try {
            RolloutKey key = Optional.ofNullable(record.key())
                    .flatMap(RolloutKey::parse)
                    .orElseThrow(() -> new UnreadableRecordException("the key names no rollout"));
            return Optional.of(new Change(
                    key, record.value() == null ? Optional.empty() : Optional.of(format.read(record.value()))));
        } catch (UnreadableRecordException e) {
            LOG.warn(
                    "skipped offset {} of {}-{}: {}",
                    record.offset(),
                    record.topic(),
                    record.partition(),
                    e.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
