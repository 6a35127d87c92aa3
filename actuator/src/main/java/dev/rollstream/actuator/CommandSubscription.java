package dev.rollstream.actuator;

import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Keeps an actuator's consumer on the topics that its cluster's commands can be in, and passes them on in order. */
final class CommandSubscription implements CommandReader.Sink {
    private final CommandTopics topics;
    private final String cluster;
    private final BiConsumer<RolloutKey, Command> next;
    private final CommandOrder order;
    private List<String> subscribed = List.of();

    CommandSubscription(CommandTopics topics, String cluster, BiConsumer<RolloutKey, Command> next) {
        this.topics = topics;
        this.cluster = cluster;
        this.next = next;
        this.order = new CommandOrder(partition -> topics.endsOf(cluster, partition), next);
    }

    void poll(Consumer<String, byte[]> consumer, CommandReader reader) throws InterruptedException {
        List<String> wanted = topics.toRead(cluster);
        if (!wanted.equals(subscribed)) {
            consumer.subscribe(wanted, new RecentStart(consumer));
            subscribed = wanted;
        }
        reader.pollCommands(consumer);
        if (subscribed.size() > 1) {
            order.release(consumer, Instant.now());
            if (hasTheSameOfBoth(consumer.assignment())) {
                topics.noteRead(cluster);
            }
        }
    }

    @Override
    public void accept(TopicPartition source, RolloutKey key, Command command) {
        if (subscribed.size() > 1) {
            order.accept(source, key, command);
        } else {
            next.accept(key, command);
        }
    }

    /** The range assignor gives that only once the whole group reads both topics. Then no rollout has two actuators. */
    private static boolean hasTheSameOfBoth(Set<TopicPartition> assigned) {
        long numbers =
                assigned.stream().map(TopicPartition::partition).distinct().count();
        return numbers > 0 && assigned.size() == 2 * numbers;
    }
}
