package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.estate.BenchManifest;
import dev.rollstream.bench.estate.BenchServer;
import dev.rollstream.bench.estate.ServerChange;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.ingest.observation.Reduced;
import dev.rollstream.kubernetes.Reductions;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Plays ingest. What it sends is held back in a transaction, so that the reader meets it as one backlog, and does not
 * share the processor with the sender.
 */
final class Feed implements AutoCloseable {
    /** What the reader took for one backlog. */
    record Cost(double seconds, double cpuSeconds, double streamsCpuSeconds) {}

    private final Installation installation;
    private final KafkaSession session;
    private final Producer<String, byte[]> producer;
    private final FreshView freshView;
    private final Map<TopicPartition, Long> ends = new ConcurrentHashMap<>();
    private final Map<BenchServer, ObjectState> states = new HashMap<>();
    private long version;
    private long changes;

    Feed(Installation installation) {
        this.installation = installation;
        this.session = installation.session();
        producer = session.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                session.settings().topicPrefix() + "feed",
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                900_000));
        producer.initTransactions();
        producer.beginTransaction();
        freshView = new FreshView(session);
    }

    /** How many changes of objects have been sent. */
    long changes() {
        return changes;
    }

    /** Sends a rollout's first snapshots, with its servers at all steps of a match. */
    BenchFleet add(String name, int size) {
        var manifest = new BenchManifest(name, size);
        FleetRolloutState spec = Reductions.fleetRollout(manifest.resource());
        var set = new BenchServer.Owner(
                name + "-" + spec.getRevision(), UUID.randomUUID().toString());
        var fleet = new BenchFleet(name, spec.getRevision(), set, size);
        fleet.stagger();
        SetState setState = SetState.newBuilder()
                .setGeneration(1)
                .setRevision(spec.getRevision())
                .setReplicas(size)
                .setSettings(spec.getSettings())
                .setClosing(false)
                .build();
        RolloutKey key = manifest.key();
        snapshot(
                key,
                ObjectKind.ROLLOUT,
                List.of(new ObjectVersion(
                        UUID.randomUUID().toString(),
                        name,
                        ++version,
                        Reduced.of(spec).published())));
        snapshot(
                key,
                ObjectKind.SET,
                List.of(new ObjectVersion(
                        set.uid(), set.name(), ++version, Reduced.of(setState).published())));
        snapshot(key, ObjectKind.NODE, List.of());
        snapshot(key, ObjectKind.SERVER, objects(fleet, ServerChange.Type.SERVER));
        snapshot(key, ObjectKind.POD, objects(fleet, ServerChange.Type.POD));

        return fleet;
    }

    void send(ServerChange change) {
        ObjectKind kind = change.isOfPod() ? ObjectKind.POD : ObjectKind.SERVER;
        send(BenchManifest.keyOf(change.server().fleet()), kind, object(change), null);
    }

    /** Releases what was sent, and waits until the reader has committed all events of servers and pods. */
    Cost release(Program reader) throws Exception {
        producer.flush();
        double cpuBefore = reader.cpuSeconds();
        // Kafka Streams names its threads after the application, which begins with the prefix.
        String streams = session.settings().topicPrefix();
        double streamsCpuBefore = reader.cpuSecondsOfThreads(streams);
        long start = System.nanoTime();
        producer.commitTransaction();
        Checks.await("the backlog to clear", Duration.ofMillis(25), () -> {
            reader.requireAlive();
            return installation.hasConsumed(ends);
        });
        var cost = new Cost(
                Report.secondsSince(start),
                reader.cpuSeconds() - cpuBefore,
                reader.cpuSecondsOfThreads(streams) - streamsCpuBefore);
        producer.beginTransaction();
        return cost;
    }

    private List<ObjectVersion> objects(BenchFleet fleet, ServerChange.Type type) {
        return fleet.objects()
                .filter(change -> change.type() == type)
                .map(this::object)
                .toList();
    }

    private ObjectVersion object(ServerChange change) {
        BenchServer server = change.server();
        String uid = change.isOfPod() ? server.podUid() : server.uid();
        return new ObjectVersion(uid, server.name(), ++version, change.isDeletion() ? null : state(change));
    }

    /** Avro's builders are slow, so each state is built once. */
    private ObjectState state(ServerChange change) {
        BenchServer server = change.server();
        if (change.isOfPod()) {
            return states.computeIfAbsent(
                    new BenchServer("", 0, server.revision(), null, ServerPhase.UNKNOWN, server.pod()), Feed::podState);
        }
        return states.computeIfAbsent(
                new BenchServer("", 0, server.revision(), server.set(), server.phase(), BenchServer.PodPhase.RUNNING),
                Feed::serverState);
    }

    private static ObjectState podState(BenchServer server) {
        PodState pod = PodState.newBuilder()
                .setRevision(server.revision())
                .setPlaced(server.pod() != BenchServer.PodPhase.PENDING)
                .setUnschedulable(false)
                .setTerminating(server.pod() == BenchServer.PodPhase.TERMINATING)
                .build();
        return Reduced.of(pod, "").published();
    }

    private static ObjectState serverState(BenchServer server) {
        return Reduced.of(ServerState.newBuilder()
                        .setRevision(server.revision())
                        .setPhase(server.phase())
                        .setSetUid(Objects.requireNonNull(server.set()).uid())
                        .setOverflowMarked(false)
                        .build())
                .published();
    }

    private void snapshot(RolloutKey key, ObjectKind kind, List<ObjectVersion> members) {
        var snapshot = new SnapshotRef(++version, Instant.now(), members.size(), null);
        members.forEach(member -> send(key, kind, member, snapshot));
        send(key, new Observation(Instant.now(), kind, null, snapshot, false, List.of(), false));
    }

    private void send(RolloutKey key, ObjectKind kind, ObjectVersion object, @Nullable SnapshotRef snapshot) {
        changes++;
        send(key, new Observation(Instant.now(), kind, object, snapshot, false, List.of(), false));
    }

    private void send(RolloutKey key, Observation observation) {
        Topic<Observation> topic = Topic.of(observation.getKind());
        boolean awaited = observation.getKind() == ObjectKind.SERVER || observation.getKind() == ObjectKind.POD;
        var record = new ProducerRecord<>(
                session.name(topic), key.toString(), session.format(topic).write(observation));
        // A failure shows when the transaction is committed.
        var unused = producer.send(record, (sent, failure) -> {
            if (awaited && failure == null) {
                ends.put(new TopicPartition(sent.topic(), sent.partition()), sent.offset() + 1);
            }
        });
    }

    @Override
    public void close() {
        freshView.close();
        producer.abortTransaction();
        producer.close();
    }
}
