package dev.rollstream.runtime;

import static java.util.stream.Collectors.toMap;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rids rollout-state of batches that were written before its {@link StateCodec} was looked after. Compaction keeps a
 * batch's codec, and never reaches the last state of a rollout at rest, so one such batch would stop a client for good.
 *
 * <p>When a task first takes a partition, all that is in it counts as earlier. The task is handed each rollout's last
 * record to write again, since only its own transactions keep a copy from overtaking a newer state. Once every rollout
 * has a later record, the earlier ones are deleted. Any step may be cut short, and the next task then repeats it.
 *
 * <p>The metadata topic notes, for each partition that has been copied, the offset before which records are still to be
 * deleted.
 */
public final class StateRewriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateRewriter.class);
    private static final Duration POLL_TIME = Duration.ofMillis(100);
    private static final String NOT_COPIED = "";
    private static final String NOTHING_TO_DELETE = "0";

    private final KafkaSession session;
    private final TopicDescription topic;
    private final StateCodec codec;
    private final CompactedTopicTrimmer trimmer;
    private final String notes;
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.numbered("state-rewriter"));

    /** Make it before the session's first state is written. */
    public StateRewriter(KafkaSession session) {
        this.session = session;
        this.topic = session.description(Topic.STATE);
        this.codec = StateCodec.of(session.admin(), topic);
        this.trimmer = new CompactedTopicTrimmer(session.admin(), topic);
        this.notes = "state-copied/" + topic.topicId() + "/";
        codec.fault().ifPresent(LOG::warn);
        if (codec.fault().isPresent()) {
            note(session.partitionsOf(Topic.STATE), NOT_COPIED);
        } else if (session.admin().everWritten(List.of(topic)).isEmpty()) {
            note(session.partitionsOf(Topic.STATE), NOTHING_TO_DELETE);
        }
    }

    public StateCodec codec() {
        return codec;
    }

    /**
     * Call it when a task takes the partition, and before that writes to it. Gives the values that the task must write
     * again unless it has published a later one, with a tombstone as empty. Nearly always there are none.
     */
    public CompletableFuture<Map<RolloutKey, Optional<byte[]>>> begin(int number) {
        var partition = new TopicPartition(topic.name(), number);
        String noted = session.metadata().read(notes).getOrDefault(Integer.toString(number), NOT_COPIED);
        var copies = new CompletableFuture<Map<RolloutKey, Optional<byte[]>>>();
        if (noted.equals(NOTHING_TO_DELETE) || codec.fault().isPresent()) {
            copies.complete(Map.of());
            return copies;
        }
        // Past any open transaction too, since a client decodes a batch before it learns that it was aborted.
        long end = noted.equals(NOT_COPIED) ? highWatermark(partition) : Long.parseLong(noted);
        threads.execute(() -> {
            try {
                if (noted.equals(NOT_COPIED)) {
                    copy(partition, end, copies);
                }
                if (end > 0 && trimmer.isAllowed()) {
                    trimmer.deleteBefore(partition, end);
                    note(List.of(partition), NOTHING_TO_DELETE);
                }
            } catch (RuntimeException e) {
                if (!threads.isShutdown()) {
                    LOG.warn("{} keeps its earlier batches until the next start: {}", partition, e.toString());
                }
            } finally {
                copies.complete(Map.of());
            }
        });
        return copies;
    }

    private void copy(TopicPartition partition, long end, CompletableFuture<Map<RolloutKey, Optional<byte[]>>> copies) {
        Map<RolloutKey, Optional<byte[]>> last = new HashMap<>();
        try (Consumer<String, byte[]> consumer =
                session.consumer(Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"))) {
            consumer.assign(List.of(partition));
            while (consumer.position(partition) < end) {
                for (var record : consumer.poll(POLL_TIME)) {
                    keyOf(record).ifPresent(key -> last.put(key, Optional.ofNullable(record.value())));
                }
            }
            copies.complete(Map.copyOf(last));

            consumer.seek(partition, end);
            Set<RolloutKey> uncommitted = new HashSet<>(last.keySet());
            while (!uncommitted.isEmpty()) {
                consumer.poll(POLL_TIME).forEach(record -> keyOf(record).ifPresent(uncommitted::remove));
            }
        }
        note(List.of(partition), Long.toString(end));
        if (end > 0 && !trimmer.isAllowed()) {
            LOG.warn(
                    "clients such as KafkaJS cannot read {} until Kafka has compacted an earlier version's batches away:"
                            + " to have them deleted now, grant AlterConfigs and Delete on the topic, and restart the orchestrator",
                    partition);
        }
    }

    /** Empty for garbage, whose copy would hide a state. */
    private Optional<RolloutKey> keyOf(ConsumerRecord<String, byte[]> record) {
        try {
            if (record.value() != null) {
                session.format(Topic.STATE).read(record.value());
            }
        } catch (UnreadableRecordException garbage) {
            return Optional.empty();
        }
        return Optional.ofNullable(record.key())
                .flatMap(RolloutKey::parse)
                .filter(key -> key.partition(session.partitions()) == record.partition());
    }

    private long highWatermark(TopicPartition partition) {
        TopicAdmin admin = session.admin();
        return admin.await(
                        admin.client()
                                .listOffsets(Map.of(partition, OffsetSpec.latest()))
                                .partitionResult(partition),
                        "find the end of " + partition)
                .offset();
    }

    private void note(List<TopicPartition> partitions, String value) {
        session.metadata()
                .write(notes, partitions.stream().collect(toMap(it -> Integer.toString(it.partition()), it -> value)));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
