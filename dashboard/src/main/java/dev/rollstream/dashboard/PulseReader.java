package dev.rollstream.dashboard;

import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the orchestrators' pulses from now on. The commands among them are not decoded. For one thread. */
final class PulseReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PulseReader.class);
    private static final Duration POLL = Duration.ofMillis(20);

    record Heard(String cluster, Pulse pulse) {}

    private final CommandTopics topics;
    private final WireFormat<CommandMessage> format;
    private final Consumer<String, byte[]> consumer;
    private boolean forbidden;

    PulseReader(KafkaSession session) {
        this.topics = session.commandTopics();
        this.format = session.format(Topic.COMMANDS);
        this.consumer = session.consumer(Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest"));
    }

    /** Those that have come since the last call. */
    List<Heard> read(Set<String> clusters) {
        List<Heard> heard = new ArrayList<>();
        if (forbidden || clusters.isEmpty()) {
            return heard;
        }
        try {
            topics.assign(consumer, clusters);
            ConsumerRecords<String, byte[]> records;
            do {
                records = consumer.poll(POLL);
                records.forEach(record -> pulseIn(record).ifPresent(heard::add));
            } while (records.count() >= ConsumerConfig.DEFAULT_MAX_POLL_RECORDS);
        } catch (TopicAuthorizationException e) {
            forbidden = true;
            LOG.warn(
                    "the dashboard cannot tell whether an orchestrator is deciding: grant Read on {}, and restart",
                    String.join(", ", e.unauthorizedTopics()));
        }
        return heard;
    }

    /** Has the next read begin at that time. False if nothing has ever been written where their pulses go. */
    boolean rewind(Set<String> clusters, Instant since, Duration patience) {
        topics.assign(consumer, clusters);
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment(), patience);
        consumer.offsetsForTimes(
                        ends.keySet().stream()
                                .collect(Collectors.toMap(partition -> partition, partition -> since.toEpochMilli())),
                        patience)
                .forEach((partition, first) ->
                        consumer.seek(partition, first == null ? ends.getOrDefault(partition, 0L) : first.offset()));
        return ends.values().stream().anyMatch(end -> end > 0);
    }

    /** Those of the clusters whose pulses Kafka's ACLs keep from this process. */
    Set<String> forbiddenAmong(Set<String> clusters) {
        return clusters.stream()
                .filter(cluster -> forbidden || !topics.toRead(cluster).contains(topics.toWrite(cluster)))
                .collect(Collectors.toSet());
    }

    private Optional<Heard> pulseIn(ConsumerRecord<String, byte[]> record) {
        Optional<RolloutKey> key =
                Optional.ofNullable(record.key()).flatMap(RolloutKey::parse).filter(RolloutKey::isHeartbeat);
        if (key.isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(format.read(record.value()).getPulse())
                    .map(pulse -> new Heard(key.get().cluster(), pulse));
        } catch (UnreadableRecordException reportedByTheActuator) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
