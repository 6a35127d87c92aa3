package dev.rollstream.ingest;

import dev.rollstream.ingest.observation.WatchedRollouts;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tails the cluster's commands for the orchestrator's pulses, and its requests to send a rollout's snapshots again. */
final class CommandTail {
    interface Listener {
        void resend(RolloutKey key);

        void pulse(Pulse pulse);
    }

    private static final Logger LOG = LoggerFactory.getLogger(CommandTail.class);

    private final Consumer<String, byte[]> consumer;
    private final WireFormat<CommandMessage> format;
    private final WatchedRollouts scope;

    CommandTail(Consumer<String, byte[]> consumer, WireFormat<CommandMessage> format, WatchedRollouts scope) {
        this.consumer = consumer;
        this.format = format;
        this.scope = scope;
    }

    /** Every request that is made after this returns will be seen. */
    void startAtEnd(List<TopicPartition> partitions) {
        consumer.assign(partitions);
        consumer.endOffsets(partitions).forEach(consumer::seek);
    }

    void poll(Duration timeout, Listener listener) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(timeout)) {
            Optional.ofNullable(record.key())
                    .flatMap(RolloutKey::parse)
                    .filter(key -> key.cluster().equals(scope.cluster()) && record.value() != null)
                    .ifPresent(key -> read(key, record, listener));
        }
    }

    private void read(RolloutKey key, ConsumerRecord<String, byte[]> record, Listener listener) {
        try {
            CommandMessage message = format.read(record.value());
            Command command = message.getCommand();
            if (message.getPulse() != null) {
                listener.pulse(message.getPulse());
            } else if (command != null
                    && command.getAction().getChore() == Chore.RESEND_SNAPSHOTS
                    && scope.contains(key)) {
                listener.resend(key);
            }
        } catch (UnreadableRecordException | RegistryException e) {
            // The actuator reports garbage, and a request that had no effect is made again.
            LOG.debug("Skipped offset {} of {}-{}", record.offset(), record.topic(), record.partition(), e);
        }
    }
}
