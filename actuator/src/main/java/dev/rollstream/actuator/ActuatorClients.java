package dev.rollstream.actuator;

import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.runtime.DeadLetters;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSupervisor;
import dev.rollstream.runtime.PollLoop;
import dev.rollstream.schemas.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.RangeAssignor;

/**
 * The actuator's Kafka clients, for one session.
 *
 * <p>Commands are shared out by a consumer group. Pulses are not: an actuator that has lost its partitions with its
 * broker must still know which fleets need the lifeline, so each hears them all.
 */
final class ActuatorClients implements KafkaSupervisor.Worker {
    private static final Duration SYNC_CHECK = Duration.ofMillis(50);

    private final ResultPublisher publisher;
    private final List<PollLoop> loops = new ArrayList<>();
    private volatile boolean joined;

    /** No command is read until {@code synced}. */
    ActuatorClients(
            KafkaSession session,
            ServedRollouts scope,
            Dispatcher dispatcher,
            BooleanSupplier synced,
            MeterRegistry meters) {
        CommandTopics topics = session.commandTopics();
        publisher = new ResultPublisher(session, meters);
        DeadLetters deadLetters = new DeadLetters("actuator", meters);
        var subscription = new CommandSubscription(
                topics,
                scope,
                (key, command) -> dispatcher.submit(
                        key, command, result -> publisher.publish(Topic.RESULTS, key.toString(), result)));
        CommandReader reader = new CommandReader(
                scope,
                session.format(Topic.COMMANDS),
                subscription,
                (record, cause) -> publisher.publish(
                        Topic.DEAD_LETTERS,
                        record.key(),
                        deadLetters.of(record.topic(), record.partition(), record.offset(), record.value(), cause)));
        try {
            subscription.prepareTopics();
            loops.add(new PollLoop("actuator-pulses", pulseConsumer(session), consumer -> {
                topics.assign(consumer, Set.of(scope.cluster()));
                reader.pollPulses(consumer, dispatcher.lifeline());
                publisher.publishReports(dispatcher.lifeline());
            }));
            loops.add(new PollLoop("actuator-commands", commandConsumer(session, scope), consumer -> {
                if (synced.getAsBoolean()) {
                    subscription.poll(consumer, reader);
                    joined = consumer.groupMetadata().generationId() >= 0;
                } else {
                    Thread.sleep(SYNC_CHECK.toMillis());
                }
            }));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Consumer<String, byte[]> pulseConsumer(KafkaSession session) {
        return session.consumer(Map.of(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "latest", ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false));
    }

    static Consumer<String, byte[]> commandConsumer(KafkaSession session, ServedRollouts scope) {
        return session.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                session.settings().actuatorGroup(scope.cluster(), scope.namespaces()),
                // Under the newer protocol the broker sets the session timeout, to 45 s.
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                "classic",
                // It gives an actuator the same partitions of both topics.
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                RangeAssignor.class.getName(),
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                10_000,
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                1_000,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "latest",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false));
    }

    @Override
    public Optional<Throwable> failure() {
        return loops.stream().flatMap(loop -> loop.failure().stream()).findFirst();
    }

    @Override
    public Optional<String> whyNotReady() {
        return joined ? Optional.empty() : Optional.of("joining the actuators' consumer group");
    }

    @Override
    public void close() {
        loops.forEach(PollLoop::close);
        publisher.close();
    }
}
