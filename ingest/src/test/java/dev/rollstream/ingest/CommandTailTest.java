package dev.rollstream.ingest;

import static dev.rollstream.ingest.observation.Sightings.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.ingest.observation.WatchedRollouts;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class CommandTailTest {
    private final MockConsumer<String, byte[]> consumer = new MockConsumer<>("latest");
    private final WireFormat<CommandMessage> format = WireFormat.of(CommandMessage.class, 1, id -> {
        throw new RegistryException("away");
    });
    private long offset;

    @Test
    void hearsOnlyItsOwnNewRequestsAndPulsesAmongAllElse() {
        var partition = new TopicPartition("commands", 0);
        consumer.updateEndOffsets(Map.of(partition, 1L));
        var requests = new CommandTail(consumer, format, new WatchedRollouts("c", Set.of("games")));
        requests.startAtEnd(List.of(partition));
        byte[] resend = chore(Chore.RESEND_SNAPSHOTS);

        add(key("earlier").toString(), resend);
        add(null, resend);
        add("not a key", resend);
        add(RolloutKey.fleet("elsewhere", "games", "game").toString(), resend);
        add(RolloutKey.fleet("c", "unwatched", "game").toString(), resend);
        add(key("empty").toString(), null);
        add(key("garbage").toString(), new byte[] {9, 9});
        add(key("unknown-schema").toString(), new byte[] {0, 0, 0, 0, 7, 0});
        add(
                RolloutKey.heartbeat("c", 0).toString(),
                format.write(
                        new CommandMessage(null, new Pulse(Instant.EPOCH, 0, List.of(), List.of(), Instant.EPOCH))));
        add(key("claim").toString(), chore(Chore.CLAIM));
        add(key("game").toString(), resend);

        add(
                RolloutKey.heartbeat("elsewhere", 1).toString(),
                format.write(
                        new CommandMessage(null, new Pulse(Instant.EPOCH, 1, List.of(), List.of(), Instant.EPOCH))));

        List<Object> heard = new ArrayList<>();
        requests.poll(Duration.ZERO, new CommandTail.Listener() {
            @Override
            public void resend(RolloutKey key) {
                heard.add(key);
            }

            @Override
            public void pulse(Pulse pulse) {
                heard.add(pulse.getPartition());
            }
        });
        assertThat(heard).containsExactly(0, key("game"));
    }

    private void add(String key, byte[] value) {
        consumer.addRecord(new ConsumerRecord<>("commands", 0, offset++, key, value));
    }

    private byte[] chore(Chore chore) {
        var action = CommandAction.newBuilder().setChore(chore).build();
        return format.write(
                new CommandMessage(new Command("id", Instant.EPOCH, Instant.EPOCH, null, 1L, 0L, "why", action), null));
    }
}
