package dev.rollstream.actuator;

import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps an actuator's consumer on the topics that its cluster's commands can be in, and passes them on in order.
 *
 * <p>A command is passed on only once its offset is committed. A consumer whose coordinator is away can still fetch, and
 * whoever had its partitions next would apply those commands again, after newer ones.
 */
final class CommandSubscription implements CommandReader.Sink {
    private final CommandTopics topics;
    private final ServedRollouts scope;
    private final BiConsumer<RolloutKey, Command> next;
    private final Map<Integer, CommandOrder> fetched = new HashMap<>();
    private final GroupOffsets offsets = new GroupOffsets();
    private List<String> subscribed = List.of();

    CommandSubscription(CommandTopics topics, ServedRollouts scope, BiConsumer<RolloutKey, Command> next) {
        this.topics = topics;
        this.scope = scope;
        this.next = next;
    }

    /** Asks for a topic of the cluster's own, unless another install may serve the cluster too, and be unable to read it. */
    void prepareTopics() {
        if (servesWholeCluster()) {
            topics.makeFor(scope.cluster());
        } else {
            topics.keepShared(scope.cluster());
        }
    }

    void poll(Consumer<String, byte[]> consumer, CommandReader reader) throws InterruptedException {
        List<String> wanted = topics.toRead(scope.cluster());
        if (!wanted.equals(subscribed)) {
            consumer.subscribe(wanted, listenerFor(consumer));
            subscribed = wanted;
        }
        reader.pollCommands(consumer);
        commitAndPassOn(consumer, Instant.now());
        if (servesWholeCluster() && hasTheSameOfBoth(consumer.assignment())) {
            topics.noteRead(scope.cluster());
        }
    }

    @Override
    public void accept(TopicPartition source, RolloutKey key, Command command) {
        // That one is for ingest, and never moves to another topic.
        if (command.getAction().getChore() != Chore.RESEND_SNAPSHOTS) {
            fetched.computeIfAbsent(source.partition(), number -> new CommandOrder(() -> endsOf(number)))
                    .add(source.topic(), key, command, Instant.now());
        }
    }

    private void commitAndPassOn(Consumer<String, byte[]> consumer, Instant now) {
        Map<TopicPartition, Long> positions = GroupOffsets.positionsOf(consumer);
        Set<Integer> held = consumer.assignment().stream()
                .filter(partition -> !positions.containsKey(partition))
                .map(TopicPartition::partition)
                .collect(Collectors.toSet());
        Map<Integer, CommandOrder> due = new HashMap<>(fetched);
        due.values().removeIf(CommandOrder::isEmpty);
        due.entrySet()
                .removeIf(order ->
                        held.contains(order.getKey()) || !order.getValue().isComplete(positions, now));
        positions.keySet().removeIf(partition -> hasWaiting(partition) && !due.containsKey(partition.partition()));
        if ((!due.isEmpty() || offsets.areOld(now)) && offsets.commit(consumer, positions, now)) {
            due.values().forEach(order -> order.passOn(next));
        }
    }

    private boolean hasWaiting(TopicPartition partition) {
        CommandOrder order = fetched.get(partition.partition());
        return order != null && !order.isEmpty();
    }

    private Optional<Map<TopicPartition, Long>> endsOf(int partition) {
        return subscribed.size() > 1 ? topics.endsOf(scope.cluster(), partition) : Optional.of(Map.of());
    }

    private ConsumerRebalanceListener listenerFor(Consumer<String, byte[]> consumer) {
        return new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                RecentStart.seek(consumer, partitions);
            }

            /** The range assignor takes them all. What was not committed is fetched again by whoever gets it. */
            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                fetched.clear();
                offsets.forget();
            }
        };
    }

    private boolean servesWholeCluster() {
        return scope.namespaces().isEmpty();
    }

    /** The range assignor gives that only once the whole group reads both topics. Then no rollout has two actuators. */
    private static boolean hasTheSameOfBoth(Set<TopicPartition> assigned) {
        long numbers =
                assigned.stream().map(TopicPartition::partition).distinct().count();
        return numbers > 0 && assigned.size() == 2 * numbers;
    }
}
