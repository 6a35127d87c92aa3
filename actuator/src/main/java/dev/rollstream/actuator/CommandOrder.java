package dev.rollstream.actuator;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps a partition's commands in the order in which they were issued, when they move from one topic to the other.
 *
 * <p>A command on the new topic can be fetched before earlier ones on the old. Those were written before it was, so it is
 * held until both topics have been read to where they then ended, and all that came meanwhile is merged by time.
 */
final class CommandOrder {
    private record Held(RolloutKey key, Command command) {}

    /** The commands are by topic, with the topic that was last in use first. */
    private record Move(Map<TopicPartition, Long> ends, Instant until, Map<String, Deque<Held>> commands) {}

    private final IntFunction<Map<TopicPartition, Long>> ends;
    private final BiConsumer<RolloutKey, Command> next;
    private final Map<Integer, String> topicInUse = new HashMap<>();
    private final Map<Integer, Move> moves = new HashMap<>();

    /** {@code ends} gives the end of a partition in each of the topics. */
    CommandOrder(IntFunction<Map<TopicPartition, Long>> ends, BiConsumer<RolloutKey, Command> next) {
        this.ends = ends;
        this.next = next;
    }

    void accept(TopicPartition source, RolloutKey key, Command command) {
        if (command.getAction().getChore() == Chore.RESEND_SNAPSHOTS) {
            // It is for ingest, and never moves.
            return;
        }
        Move move = moves.get(source.partition());
        if (move == null) {
            String inUse = topicInUse.get(source.partition());
            if (source.topic().equals(inUse)) {
                next.accept(key, command);
                return;
            }
            move = new Move(ends.apply(source.partition()), command.getExpiresAt(), new LinkedHashMap<>());
            if (inUse != null) {
                move.commands().put(inUse, new ArrayDeque<>());
            }
            moves.put(source.partition(), move);
        }
        move.commands()
                .computeIfAbsent(source.topic(), topic -> new ArrayDeque<>())
                .add(new Held(key, command));
    }

    /** Call it after each poll. What is still unread when the first held command expires has expired before it. */
    void release(Consumer<String, byte[]> consumer, Instant now) {
        moves.entrySet().removeIf(move -> {
            boolean over = now.isAfter(move.getValue().until())
                    || hasRead(consumer, move.getValue().ends());
            if (over) {
                merge(move.getKey(), move.getValue().commands());
            }
            return over;
        });
    }

    private static boolean hasRead(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .filter(end -> consumer.assignment().contains(end.getKey()))
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private void merge(int partition, Map<String, Deque<Held>> byTopic) {
        byTopic.values().removeIf(Deque::isEmpty);
        while (!byTopic.isEmpty()) {
            Map.Entry<String, Deque<Held>> earliest = byTopic.entrySet().stream()
                    .min(Comparator.comparing(
                            topic -> topic.getValue().element().command().getIssuedAt()))
                    .orElseThrow();
            Held held = earliest.getValue().remove();
            topicInUse.put(partition, earliest.getKey());
            next.accept(held.key(), held.command());
            byTopic.values().removeIf(Deque::isEmpty);
        }
    }
}
