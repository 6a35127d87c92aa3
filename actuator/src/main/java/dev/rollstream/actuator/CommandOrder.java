package dev.rollstream.actuator;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One partition's commands that have been fetched and not yet passed on. It keeps them in the order in which they were
 * issued, when they move from one topic to the other.
 *
 * <p>A command on the new topic can be fetched before earlier ones on the old. Those were written before it was, so it is
 * held until both topics have been read to where they then ended, and all that came meanwhile is merged by time.
 */
final class CommandOrder {
    private record Fetched(RolloutKey key, Command command) {}

    private final Supplier<Optional<Map<TopicPartition, Long>>> findEnds;

    /** By topic, with the topic that was last in use first. */
    private final Map<String, Deque<Fetched>> waiting = new LinkedHashMap<>();

    private @Nullable String topicInUse;
    private @Nullable Map<TopicPartition, Long> ends;

    /** During a move, the time by which whatever it waits for has expired. */
    private @Nullable Instant heldUntil;

    /** {@code findEnds} gives the partition's end in each topic that must be read, or nothing if Kafka cannot say yet. */
    CommandOrder(Supplier<Optional<Map<TopicPartition, Long>>> findEnds) {
        this.findEnds = findEnds;
    }

    void add(String topic, RolloutKey key, Command command, Instant now) {
        if (heldUntil == null && !topic.equals(topicInUse)) {
            heldUntil = now.plus(Duration.between(command.getIssuedAt(), command.getExpiresAt()));
        }
        waiting.computeIfAbsent(topic, name -> new ArrayDeque<>()).add(new Fetched(key, command));
    }

    boolean isEmpty() {
        return waiting.values().stream().allMatch(Deque::isEmpty);
    }

    /** Whether no earlier command can still come. A topic with no position is another actuator's to read. */
    boolean isComplete(Map<TopicPartition, Long> positions, Instant now) {
        if (heldUntil == null || now.isAfter(heldUntil)) {
            return true;
        }
        if (ends == null) {
            ends = findEnds.get().orElse(null);
        }
        return ends != null
                && ends.entrySet().stream()
                        .allMatch(end -> positions.getOrDefault(end.getKey(), Long.MAX_VALUE) >= end.getValue());
    }

    void passOn(BiConsumer<RolloutKey, Command> next) {
        while (!isEmpty()) {
            Map.Entry<String, Deque<Fetched>> earliest = waiting.entrySet().stream()
                    .filter(topic -> !topic.getValue().isEmpty())
                    .min(Comparator.comparing(
                            topic -> topic.getValue().element().command().getIssuedAt()))
                    .orElseThrow();
            Fetched fetched = earliest.getValue().remove();
            topicInUse = earliest.getKey();
            next.accept(fetched.key(), fetched.command());
        }
        waiting.keySet().removeIf(topic -> !topic.equals(topicInUse));
        ends = null;
        heldUntil = null;
    }
}
