package dev.rollstream.orchestrator.stream;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.SnapshotRef;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.state.KeyValueStore;

/** The real topology on Kafka's test driver, fed as ingest would feed it. */
final class DrivenTopology implements Wiring, AutoCloseable {
    final MeterRegistry meters = new SimpleMeterRegistry();
    final CompletableFuture<Map<RolloutKey, Optional<byte[]>>> earlierStates = new CompletableFuture<>();
    private final TopologyTestDriver driver;
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private long version;
    private int largestRecord;
    boolean maySendEvents = true;

    /** How long each record has waited in its topic. */
    Duration lag = Duration.ZERO;

    Topic<CommandMessage> clustersCommands = Topic.COMMANDS;

    DrivenTopology(Path stateDir) {
        Properties config = new Properties();
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        driver = new TopologyTestDriver(RolloutTopology.build(this, meters), config, now);
    }

    @Override
    public String name(Topic<?> topic) {
        return "p-" + topic.name();
    }

    @Override
    public <V extends SpecificRecord> WireFormat<V> format(Topic<V> topic) {
        return WireFormat.of(topic.type(), 1, id -> id == 1 ? Optional.of(topic.schema()) : Optional.empty());
    }

    @Override
    public CompletableFuture<Map<RolloutKey, Optional<byte[]>>> statesToCopy(int partition) {
        return earlierStates;
    }

    @Override
    public String commandTopic(String cluster) {
        return name(clustersCommands);
    }

    @Override
    public boolean mayWrite(Topic<?> topic) {
        return maySendEvents;
    }

    void send(Topic<?> topic, String key, byte[] value) {
        driver.createInputTopic(name(topic), new StringSerializer(), new ByteArraySerializer())
                .pipeInput(key, value, now.minus(lag));
    }

    void change(RolloutKey key, ObjectKind kind, String uid, ObjectState state) {
        observe(
                key,
                new Observation(
                        now, kind, new ObjectVersion(uid, uid, ++version, state), null, false, List.of(), false));
    }

    /** A snapshot of each of these kinds, with no members. */
    void snapshotOfNothing(RolloutKey key, ObjectKind... kinds) {
        for (ObjectKind kind : kinds) {
            observe(
                    key,
                    new Observation(
                            now, kind, null, new SnapshotRef(++version, now, 0, null), false, List.of(), false));
        }
    }

    /** Lets time pass, with heartbeats for these kinds. */
    void pass(int seconds, List<ObjectKind> beating) {
        pass(seconds, beating, List.of());
    }

    void pass(int seconds, List<ObjectKind> beating, List<String> exceptNamespaces) {
        for (int second = 0; second < seconds; second++) {
            beating.forEach(kind -> observe(
                    RolloutKey.heartbeat("c", 0),
                    new Observation(now, kind, null, null, true, exceptNamespaces, false)));
            passInSilence(1);
        }
    }

    void passInSilence(int seconds) {
        now = now.plusSeconds(seconds);
        driver.advanceWallClockTime(Duration.ofSeconds(seconds));
    }

    /** What has been written to the topic since the last call, with null for a tombstone. */
    <V extends SpecificRecord> List<V> read(Topic<V> topic) throws UnreadableRecordException {
        return read(topic, null);
    }

    /** Of one rollout, or of all if it is null. */
    <V extends SpecificRecord> List<V> read(Topic<V> topic, RolloutKey only) throws UnreadableRecordException {
        List<V> values = new ArrayList<>();
        for (var record : driver.createOutputTopic(name(topic), new StringDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList()) {
            int keyBytes = record.key() == null ? 0 : record.key().length();
            largestRecord = Math.max(largestRecord, keyBytes + (record.value() == null ? 0 : record.value().length));
            if (only == null || only.toString().equals(record.key())) {
                values.add(record.value() == null ? null : format(topic).read(record.value()));
            }
        }
        return values;
    }

    /** As {@link #read}, but only the entries of the journal whose records say that they have an announcement. */
    List<JournalEntry> readAnnounced() throws UnreadableRecordException {
        List<JournalEntry> entries = new ArrayList<>();
        for (var record : driver.createOutputTopic(
                        name(Topic.JOURNAL), new StringDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList()) {
            if (record.headers().lastHeader(Topic.ANNOUNCEMENT_HEADER) != null) {
                entries.add(format(Topic.JOURNAL).read(record.value()));
            }
        }
        return entries;
    }

    /** The bytes of the largest that has been read. The test driver has no limit, where Kafka has. */
    int largestRecord() {
        return largestRecord;
    }

    List<Command> commands() throws UnreadableRecordException {
        return read(Topic.COMMANDS).stream()
                .map(CommandMessage::getCommand)
                .filter(Objects::nonNull)
                .toList();
    }

    KeyValueStore<String, byte[]> store(String name) {
        return driver.getKeyValueStore(name);
    }

    private void observe(RolloutKey key, Observation observation) {
        Topic<Observation> topic = Topic.of(observation.getKind());
        send(topic, key.toString(), format(topic).write(observation));
    }

    @Override
    public void close() {
        driver.close();
    }
}
