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
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class CommandOrderTest {
    private static final TopicPartition SHARED = new TopicPartition("rollout-commands", 3);
    private static final TopicPartition OWN = new TopicPartition("rollout-commands-eu", 3);
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final Map<TopicPartition, Long> ends = new HashMap<>(Map.of(SHARED, 0L, OWN, 0L));
    private final Map<TopicPartition, Long> positions = new HashMap<>(ends);
    private final List<Integer> passed = new ArrayList<>();
    private Instant now = NOW;
    private boolean hasLeaders = true;
    private int questions;
    private final CommandOrder order = new CommandOrder(() -> {
        questions++;
        return hasLeaders ? Optional.of(Map.copyOf(ends)) : Optional.empty();
    });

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

        now = NOW.plusSeconds(31);
        poll(OWN);

        assertThat(passed).containsExactly(1);
    }

    @Test
    void aBacklogIsMergedThoughItsFirstCommandHasExpired() {
        now = NOW.plusSeconds(40);
        ends.putAll(Map.of(SHARED, 1L, OWN, 2L));

        poll(OWN, 1, 39_000);
        poll(SHARED, 38_000);

        assertThat(passed).containsExactly(1, 38_000, 39_000);
    }

    @Test
    void commandsWaitWhileAPartitionHasNoLeader() {
        hasLeaders = false;
        poll(OWN, 1);
        assertThat(passed).isEmpty();

        hasLeaders = true;
        poll(OWN);
        assertThat(passed).containsExactly(1);
    }

    /** A command's number is its id, and the millisecond at which it was issued. */
    private void poll(TopicPartition source, int... numbers) {
        for (int number : numbers) {
            Instant at = NOW.plusMillis(number);
            order.add(
                    source.topic(),
                    RolloutKey.fleet("eu", "games", "game"),
                    new Command("" + number, at, at.plusSeconds(30), null, 1L, 0L, "a test", new CommandAction()),
                    now);
        }
        positions.merge(source, (long) numbers.length, Long::sum);
        if (order.isComplete(positions, now)) {
            order.passOn((key, command) -> passed.add(Integer.valueOf(command.getId())));
        }
    }
}
