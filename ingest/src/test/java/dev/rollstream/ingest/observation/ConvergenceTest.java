package dev.rollstream.ingest.observation;

import static dev.rollstream.schemas.avro.ObjectKind.NODE;
import static dev.rollstream.schemas.avro.ObjectKind.POD;
import static dev.rollstream.schemas.avro.ObjectKind.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A random cluster, with broken watches, overflows, failed sends, restarts and a Kafka that loses everything. */
class ConvergenceTest {
    private static final List<String> FLEETS = List.of("a", "b", "c", "d");
    private static final List<ObjectKind> KINDS = List.of(SERVER, POD, NODE);

    @Test
    void aReaderEndsWithTheClustersStateAndNoHeartbeatVouchesForWhatItLacks() {
        long dropped = 0;
        for (int seed = 0; seed < 500; seed++) {
            var run = new Run(seed);
            try {
                run.play();
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
            dropped += run.observer.dropped();
        }
        assertThat(dropped).isPositive();
    }

    private record Stream(RolloutKey key, ObjectKind kind) {}

    private static final class Run {
        private final Random random;
        private final Map<ObjectKind, Map<String, Seen<Reduced>>> cluster = new EnumMap<>(ObjectKind.class);
        private final Set<ObjectKind> watching = EnumSet.noneOf(ObjectKind.class);
        private final Map<Stream, Reader> readers = new HashMap<>();
        private final Set<RolloutKey> published = new LinkedHashSet<>();
        private final Map<ObjectKind, Instant> lastWrite = new EnumMap<>(ObjectKind.class);
        private ClusterObserver observer;
        private long version = 1;
        private Instant now = Instant.EPOCH;

        Run(long seed) {
            random = new Random(seed);
            Topic.OBSERVED.forEach(kind -> cluster.put(kind, new TreeMap<>()));
        }

        void play() {
            restart();
            for (int step = 0; step < 300; step++) {
                now = now.plusMillis(1 + random.nextInt(900));
                ObjectKind kind = KINDS.get(random.nextInt(KINDS.size()));
                switch (random.nextInt(30)) {
                    case 0 -> watching.remove(kind);
                    case 1, 2, 3 -> list(kind);
                    case 4 -> failASend();
                    case 5 -> rarely(this::restart);
                    case 6 -> rarely(this::loseKafka);
                    case 7, 8, 9, 10, 11 -> send(random.nextInt(40));
                    default -> write(kind);
                }
            }
            KINDS.stream().filter(kind -> !watching.contains(kind)).forEach(this::list);
            // A node's routine status update, which a fleet's node snapshot may be waiting for.
            observer.changed(NODE, Sightings.node("idle", ++version, true), now);
            send(Integer.MAX_VALUE);
            assertReadersHave(SERVER);
            assertReadersHave(POD);
            FLEETS.forEach(this::assertKnowsItsBadNodes);
        }

        private void rarely(Runnable fault) {
            if (random.nextInt(8) == 0) {
                fault.run();
            }
        }

        private void restart() {
            observer = new ClusterObserver(new WatchedRollouts("c", Set.of()), 2 + random.nextInt(12));
            watching.clear();
            observer.sessionBegan(1, published);
            list(ObjectKind.ROLLOUT);
            list(ObjectKind.SET);
        }

        private void loseKafka() {
            readers.clear();
            published.clear();
            observer.sessionBegan(1, published);
        }

        private void failASend() {
            observer.take(now).ifPresent(lost -> {
                observer.resend(lost.key());
                observer.sessionBegan(1, published);
            });
        }

        private void list(ObjectKind kind) {
            observer.listed(kind, "", version, now, cluster.get(kind).values());
            watching.add(kind);
        }

        private void write(ObjectKind kind) {
            version++;
            lastWrite.put(kind, now);
            List<String> uids = new ArrayList<>(cluster.get(kind).keySet());
            boolean existing = !uids.isEmpty() && random.nextInt(4) > 0;
            String uid = existing ? uids.get(random.nextInt(uids.size())) : "u" + version;
            if (existing && random.nextInt(3) == 0) {
                Seen<Reduced> last = cluster.get(kind).remove(uid);
                if (watching.contains(kind)) {
                    observer.deleted(kind, last.at(version), now);
                }
                return;
            }
            Seen<Reduced> next = draw(kind, uid);
            cluster.get(kind).put(uid, next);
            if (watching.contains(kind)) {
                observer.changed(kind, next, now);
            }
        }

        private Seen<Reduced> draw(ObjectKind kind, String uid) {
            Seen<Reduced> before = cluster.get(kind).get(uid);
            String fleet = before != null && random.nextInt(5) > 0
                    ? before.rollout()
                    : FLEETS.get(random.nextInt(FLEETS.size()));
            List<String> nodes = new ArrayList<>(cluster.get(NODE).keySet());
            nodes.add("");
            return switch (kind) {
                case SERVER ->
                    Sightings.server(
                            uid, fleet, version, random.nextBoolean() ? ServerPhase.READY : ServerPhase.ALLOCATED);
                case POD -> Sightings.pod(uid, fleet, version, nodes.get(random.nextInt(nodes.size())));
                default -> Sightings.node(uid, version, random.nextBoolean());
            };
        }

        private void send(int most) {
            observer.tick(now, watching);
            for (int sent = 0; sent < most; sent++) {
                Outgoing record = observer.take(now).orElse(null);
                if (record == null) {
                    return;
                }
                ObjectKind kind = record.value().getKind();
                SnapshotRef snapshot = record.value().getSnapshot();
                if (snapshot != null && snapshot.getDigest() != null && snapshot.getCount() > 0) {
                    assertThat(reader(record.key(), kind).digest()).isEqualTo(snapshot.getDigest());
                } else if (!record.value().getHeartbeat()) {
                    published.add(record.key());
                    reader(record.key(), kind).read(record.value());
                } else if (kind != NODE && record.value().getAt().isAfter(lastWrite.getOrDefault(kind, now))) {
                    assertReadersHave(kind);
                }
            }
        }

        private void assertReadersHave(ObjectKind kind) {
            for (String fleet : FLEETS) {
                Map<String, ObjectState> truth = cluster.get(kind).values().stream()
                        .filter(object -> object.rollout().equals(fleet))
                        .collect(Collectors.toMap(
                                Seen::uid, object -> object.state().published()));
                assertThat(reader(Sightings.key(fleet), kind).present()).isEqualTo(truth);
            }
        }

        private void assertKnowsItsBadNodes(String fleet) {
            Set<String> truth = cluster.get(POD).values().stream()
                    .filter(pod -> pod.rollout().equals(fleet))
                    .map(pod -> cluster.get(NODE).get(pod.state().node()))
                    .filter(node ->
                            node != null && !node.state().published().getNode().getReady())
                    .map(Seen::uid)
                    .collect(Collectors.toSet());
            Map<String, ObjectState> told = reader(Sightings.key(fleet), NODE).present();
            told.values().removeIf(state -> state.getNode().getReady());
            assertThat(told.keySet()).isEqualTo(truth);
        }

        private Reader reader(RolloutKey key, ObjectKind kind) {
            return readers.computeIfAbsent(new Stream(key, kind), unused -> new Reader());
        }
    }
}
