package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.actuator.fleet.FleetCaches;
import dev.rollstream.actuator.fleet.Lifeline;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommandReaderTest {
    private static final TopicPartition PARTITION = new TopicPartition("rollout-commands", 0);
    private static final WireFormat<CommandMessage> FORMAT = WireFormat.of(CommandMessage.class, 1, id -> {
        throw new RegistryException("the registry is away");
    });
    private static final byte[] COMMAND = FORMAT.write(new CommandMessage(
            new Command("id", Instant.EPOCH, Instant.EPOCH, null, 1L, 0L, "a test", new CommandAction()), null));

    private final MockConsumer<String, byte[]> consumer = new MockConsumer<>("earliest");
    private final List<String> commands = new ArrayList<>();
    private final List<Long> garbage = new ArrayList<>();
    private final CommandReader reader = new CommandReader(
            new ServedRollouts("eu", Set.of("games")),
            FORMAT,
            (source, key, command) -> commands.add(key.name()),
            (record, cause) -> garbage.add(record.offset()));
    private long offset;

    @BeforeEach
    void assign() {
        consumer.assign(List.of(PARTITION));
        consumer.seek(PARTITION, 0);
    }

    private void add(String key, byte[] value) {
        consumer.addRecord(new ConsumerRecord<>(PARTITION.topic(), 0, offset++, key, value));
    }

    @Test
    void takesItsOwnCommandsAndSetsGarbageAside() throws InterruptedException {
        add(null, COMMAND);
        add("eu/FleetRollout/games/a", new byte[] {42});
        add("eu/FleetRollout/games/b", null);
        add("us/FleetRollout/games/c", COMMAND);
        add("eu/FleetRollout/other/d", COMMAND);
        add("eu/FleetRollout/games/e", COMMAND);

        reader.pollCommands(consumer);

        assertThat(commands).containsExactly("e");
        assertThat(garbage).containsExactly(0L, 1L, 2L);
    }

    @Test
    void readsARecordAgainWhenTheRegistryIsAway() throws InterruptedException {
        add("eu/FleetRollout/games/a", COMMAND);
        add("eu/FleetRollout/games/b", new byte[] {0, 0, 0, 0, 2, 0, 0});
        add("eu/FleetRollout/games/c", COMMAND);

        reader.pollCommands(consumer);

        assertThat(commands).containsExactly("a");
        assertThat(garbage).isEmpty();
        assertThat(consumer.position(PARTITION)).isEqualTo(1);
    }

    @Test
    void hearsOnlyItsOwnClustersPulses() {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Lifeline lifeline = new Lifeline(new FleetCaches(), null, namespace -> true, Instant.EPOCH);
        add(
                RolloutKey.heartbeat("eu", 0).toString(),
                FORMAT.write(new CommandMessage(null, new Pulse(now, 0, List.of(), List.of(), Instant.EPOCH))));
        add(
                RolloutKey.heartbeat("us", 1).toString(),
                FORMAT.write(new CommandMessage(null, new Pulse(now, 1, List.of(), List.of(), Instant.EPOCH))));

        reader.pollPulses(consumer, lifeline);

        assertThat(lifeline.isSilent(RolloutKey.fleet("eu", "games", "game"), 0, now))
                .isFalse();
        assertThat(lifeline.isSilent(RolloutKey.fleet("eu", "games", "game"), 1, now))
                .isTrue();
    }
}
