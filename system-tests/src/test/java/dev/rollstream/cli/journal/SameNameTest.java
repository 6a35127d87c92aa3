package dev.rollstream.cli.journal;

import static dev.rollstream.cli.journal.Journals.assertFails;
import static dev.rollstream.cli.journal.Journals.readFrom;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.kubernetes.Fleet;
import dev.rollstream.kubernetes.NativeReductions;
import dev.rollstream.orchestrator.engine.Engine;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A migration's journal, which has a Fleet and a FleetRollout of one name. */
class SameNameTest {
    private static final RolloutKey FLEET = RolloutKey.nativeFleet("default", "default", "game");

    @TempDir
    static Path directory;

    private static Path file;
    private static final Recording theirs = new Recording();
    private static final Engine engine = new Engine(theirs, theirs, Incident.START.toEpochMilli());
    private static Instant now = Incident.START;
    private static long version;

    @BeforeAll
    static void export() throws Exception {
        for (ObjectKind kind : Topic.OBSERVED) {
            observe(
                    FLEET,
                    new Observation(
                            now, kind, null, new SnapshotRef(++version, now, 0, null), false, List.of(), false));
        }
        fleet("native0001", 4);
        set("game-a", "native0001", 4);
        server("r", ServerPhase.READY);
        server("s", ServerPhase.READY);
        pass(2);
        fleet("native0001", 5);
        set("game-a", "native0001", 5);
        pass(2);
        fleet("native0002", 5);
        set("game-b", "native0002", 0);
        set("game-a", "native0001", 1);
        pass(40);
        server("t", ServerPhase.DELETING);
        pass(30);

        file = directory.resolve("journal.avro");
        try (var export = new Export(file)) {
            theirs.journal.forEach(entry -> export.add(FLEET, entry));
            Incident.play().journal().forEach(entry -> export.add(Puppet.KEY, entry));
            export.finish(0);
        }
    }

    @Test
    void theNameAloneIsRefusedBeforeAnythingIsPrinted() {
        for (String command : List.of("audit", "status", "replay")) {
            Invocation refused = readFrom(file, command, "game");

            assertFails(refused, command.equals("replay") ? 2 : 1, "write `fleetrollout/game` or `fleet/game`");
            assertThat(refused.out()).isEmpty();
        }
    }

    @Test
    void eachIsReplayedAndAuditedByItself() {
        assertThat(text("replay")).contains("default/fleet/game ", "default/game ", "No difference");
        assertThat(text("audit", "fleetrollout/game")).contains(Incident.NEW).doesNotContain("native0");
        assertThat(text("audit", "fleet.agones.dev/game"))
                .contains("native0002")
                .doesNotContain(Incident.NEW);
        assertThat(text("status", "fleet/game")).contains("default/fleet/game", "native0002");
    }

    @Test
    void theFleetsAuditHasAgonesStepsAndEachDiagnosisButNotItsAutoscaling() {
        assertThat(text("audit", "fleet/game", "--details"))
                .containsSubsequence(
                        "revision native0001 () -> native0002",
                        "game-a was scaled from 5 to 1",
                        "Stalled: an old set keeps Ready servers",
                        "Stalled: 1 stranded server")
                .doesNotContain("replicas 4 -> 5", "from 4 to 5", "no command asked", "minReadySeconds", "(lowest 1)");
        assertThat(text("audit", "fleet/game", "--all")).contains("replicas 4 -> 5", "from 4 to 5");
    }

    @Test
    void aFleetTakesNoOrders() {
        Invocation refused = Invocation.of("abort", "fleet/game", "--kubeconfig=" + directory.resolve("none"));

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).anyMatch(line -> line.contains("a Fleet is only observed"));
    }

    private static String text(String... arguments) {
        Invocation done = readFrom(file, arguments);
        assertThat(done.status()).as("%s", done).isZero();
        return String.join("\n", done.out());
    }

    private static void fleet(String revision, int replicas) throws Exception {
        var fleet = new Fleet();
        fleet.getMetadata().setName("game");
        FleetRolloutState spec = NativeReductions.fleet(fleet);
        spec.setGeneration(version);
        spec.setRevision(revision);
        spec.setReplicas(replicas);
        put(ObjectKind.ROLLOUT, "game", ObjectState.newBuilder().setFleetRollout(spec));
    }

    private static void set(String name, String revision, int replicas) throws Exception {
        put(
                ObjectKind.SET,
                name,
                ObjectState.newBuilder()
                        .setSet(new SetState(version, revision, replicas, "", false, false, Map.of(), null)));
    }

    private static void server(String name, ServerPhase phase) throws Exception {
        var server = ServerState.newBuilder()
                .setRevision("game-a")
                .setSetUid("game-a")
                .setPhase(phase)
                .setOverflowMarked(false);
        put(ObjectKind.SERVER, name, ObjectState.newBuilder().setServer(server.build()));
    }

    private static void put(ObjectKind kind, String name, ObjectState.Builder state) throws Exception {
        observe(
                FLEET,
                new Observation(
                        now,
                        kind,
                        new ObjectVersion(name, name, ++version, state.build()),
                        null,
                        false,
                        List.of(),
                        false));
    }

    private static void pass(int seconds) throws Exception {
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            for (ObjectKind kind : Topic.OBSERVED) {
                observe(
                        RolloutKey.heartbeatWithFleets("default", 0),
                        new Observation(now, kind, null, null, true, List.of(), false));
            }
            engine.tick(now.toEpochMilli());
        }
    }

    private static void observe(RolloutKey key, Observation observation) throws Exception {
        engine.observe(key, observation, now.toEpochMilli());
    }
}
