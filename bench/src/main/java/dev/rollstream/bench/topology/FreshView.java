package dev.rollstream.bench.topology;

import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.TopicScan;
import dev.rollstream.runtime.Daemons;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends heartbeats past a backlog, on a topic that it does not hold up. Behind it, they would leave the view stale once a
 * backlog took long to send or to read, and then every rollout would announce that twice, and decide nothing between.
 */
final class FreshView implements AutoCloseable {
    private static final int INTERVAL_SECONDS = 2;

    private final KafkaSession session;
    private final Producer<String, byte[]> producer;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.numbered("heartbeats"));

    FreshView(KafkaSession session) {
        this.session = session;
        producer = session.producer(Map.of());
        var unused = timer.scheduleAtFixedRate(this::sendHeartbeats, 0, INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    /** Fails unless every state so far was published with a fresh view. */
    static void verify(KafkaSession session) {
        WireFormat<RolloutState> format = session.format(Topic.STATE);
        TopicScan.read(session, session.name(Topic.STATE), record -> {
            try {
                Checks.require(format.read(record.value()).getFresh(), record.key() + " had a stale view");
            } catch (UnreadableRecordException e) {
                throw new IllegalStateException("rollout-state has an unreadable record", e);
            }
        });
    }

    private void sendHeartbeats() {
        Topic<Observation> topic = Topic.of(ObjectKind.NODE);
        // That counts as the time at which it is read, so one that has waited behind the first snapshots is no older.
        Instant ahead = Instant.now().plus(Duration.ofHours(1));
        byte[] heartbeat =
                session.format(topic).write(new Observation(ahead, ObjectKind.NODE, null, null, true, List.of(), true));
        for (int partition = 0; partition < session.partitions(); partition++) {
            String key = RolloutKey.heartbeat("default", partition).toString();
            var unused = producer.send(new ProducerRecord<>(session.name(topic), partition, key, heartbeat));
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        producer.close();
    }
}
