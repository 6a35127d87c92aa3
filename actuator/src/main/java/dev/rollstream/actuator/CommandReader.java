package dev.rollstream.actuator;

import dev.rollstream.actuator.fleet.Lifeline;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the topics of commands: this actuator's share of the commands, and every pulse for its cluster. */
record CommandReader(
        ServedRollouts scope,
        WireFormat<CommandMessage> format,
        Sink commands,
        BiConsumer<ConsumerRecord<String, byte[]>, String> garbage) {
    interface Sink {
        void accept(TopicPartition source, RolloutKey key, Command command);
    }

    private static final Logger LOG = LoggerFactory.getLogger(CommandReader.class);
    private static final Duration POLL = Duration.ofMillis(500);

    void pollCommands(Consumer<String, byte[]> consumer) throws InterruptedException {
        ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
        boolean registryAway = false;
        for (TopicPartition partition : records.partitions()) {
            for (ConsumerRecord<String, byte[]> record : records.records(partition)) {
                try {
                    read(partition, record);
                } catch (RegistryException e) {
                    LOG.warn("Cannot read offset {} of {} yet: {}", record.offset(), partition, e.getMessage());
                    consumer.seek(partition, record.offset());
                    registryAway = true;
                    break;
                }
            }
        }
        if (registryAway) {
            Thread.sleep(POLL.toMillis());
        }
    }

    void pollPulses(Consumer<String, byte[]> consumer, Lifeline lifeline) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
            if (key(record)
                    .filter(key ->
                            !key.isFleet() && !key.isNodes() && key.cluster().equals(scope.cluster()))
                    .isPresent()) {
                try {
                    Optional.ofNullable(format.read(record.value()).getPulse())
                            .ifPresent(pulse -> lifeline.heard(pulse, Instant.now()));
                } catch (UnreadableRecordException | RegistryException e) {
                    // The consumer of commands meets the same record, and reports it.
                    LOG.debug("Cannot read a pulse", e);
                }
            }
        }
    }

    private void read(TopicPartition source, ConsumerRecord<String, byte[]> record) {
        RolloutKey key = key(record).orElse(null);
        if (key == null) {
            garbage.accept(record, "the key is not <cluster>/<kind>/<namespace>/<name>");
        } else if (key.cluster().equals(scope.cluster())) {
            try {
                Command command = format.read(record.value()).getCommand();
                if (command != null && scope.covers(key)) {
                    commands.accept(source, key, command);
                }
            } catch (UnreadableRecordException e) {
                garbage.accept(record, String.valueOf(e.getMessage()));
            }
        }
    }

    private static Optional<RolloutKey> key(ConsumerRecord<String, byte[]> record) {
        return Optional.ofNullable(record.key()).flatMap(RolloutKey::parse);
    }
}
