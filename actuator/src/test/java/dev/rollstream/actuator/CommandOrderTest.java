package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandOrderTest {
    private static final TopicPartition SHARED = new TopicPartition("rollout-commands", 3);
    private static final TopicPartition OWN = new TopicPartition("rollout-commands-eu", 3);
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final MockConsumer<String, byte[]> consumer = new MockConsumer<>("earliest");
    private final Map<TopicPartition, Long> ends = new HashMap<>(Map.of(SHARED, 0L, OWN, 0L));
    private final List<Integer> passed = new ArrayList<>();
    private int questions;
    private final CommandOrder order = new CommandOrder(
            partition -> {
                questions++;
                return Map.copyOf(ends);
            },
            (key, command) -> passed.add(Integer.valueOf(command.getId())));

    @BeforeEach
    void assign() {
        consumer.assign(ends.keySet());
        ends.forEach(consumer::seek);
    }

    @Test
    void aCommandOnTheNewTopicWaitsForThoseThatAreUnreadOnTheOld() {
        ends.put(SHARED, 1L);
        poll(SHARED, 1);
        ends.putAll(Map.of(SHARED, 3L, OWN, 2L));

        poll(OWN, 4, 5);
        poll(SHARED, 2);
        assertThat(passed).containsExactly(1);
        poll(SHARED, 3);

        assertThat(passed).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void anActuatorThatStartsAfterAMoveThereAndBackMergesBothTopics() {
        ends.putAll(Map.of(SHARED, 3L, OWN, 2L));

        poll(SHARED, 1, 4, 5);
        poll(OWN, 2, 3);

        assertThat(passed).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void commandsThatStayOnOneTopicPassAtOnceWhateverTheirTimes() {
        poll(OWN, 5);
        poll(OWN, 2, 7);

        assertThat(passed).containsExactly(5, 2, 7);
        assertThat(questions).isEqualTo(1);
    }

    @Test
    void aTopicThatCannotBeReadHoldsCommandsOnlyUntilItsOwnHaveExpired() {
        ends.putAll(Map.of(SHARED, 9L, OWN, 1L));
        poll(OWN, 1);
        assertThat(passed).isEmpty();

        order.release(consumer, NOW.plusSeconds(31));

        assertThat(passed).containsExactly(1);
    }

    /** A command's number is its id, and the millisecond at which it was issued. */
    private void poll(TopicPartition source, int... numbers) {
        for (int number : numbers) {
            Instant at = NOW.plusMillis(number);
            order.accept(
                    source,
                    RolloutKey.fleet("eu", "games", "game"),
                    new Command("" + number, at, at.plusSeconds(30), null, 1L, 0L, "a test", new CommandAction()));
        }
        consumer.seek(source, consumer.position(source) + numbers.length);
        order.release(consumer, NOW);
    }
}
