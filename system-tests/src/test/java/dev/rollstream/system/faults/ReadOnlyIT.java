package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Accounts.rule;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.cli.ChildProcess;
import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.TestKafka;
import dev.rollstream.kubernetes.Clusters;
import dev.rollstream.kubernetes.Fleet;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.kube.AgonesController;
import dev.rollstream.sim.kube.LiveFleet;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code standalone --read-only}, as an account that may only get, list and watch. The test plays Agones' Fleet
 * controller, and sim the rest of Agones. The cluster has none of rollstream's CRDs.
 */
class ReadOnlyIT {
    private static final String TEMPLATE = "{spec: {template: {spec: {containers: [{name: game, image: 'game:%s'}]}}}}";

    @TempDir
    Path directory;

    private KubernetesClient client;
    private List<String> kafka;

    @Test
    void itFollowsANativeFleetAndTriesNoWrite() throws Exception {
        try (var cluster = new ControlPlane(directory)) {
            client = cluster.client;
            cluster.garbageCollector.kill();
            replaceOurCrdsWithFleets();
            Path home = directory.resolve("trial");
            Path kubeconfig = Accounts.create(
                    client,
                    home,
                    "trial",
                    rule("get,list,watch", "agones.dev", "fleets", "gameserversets", "gameservers"),
                    rule("get,list,watch", "", "pods"));
            release(1);
            scale(1, 6);
            int refusedBefore = refusedRequests();

            try (var standalone = start(home)) {
                try (var agones = new AgonesController(client, 1)) {
                    List.of("game:1", "game:2")
                            .forEach(image -> agones.configure(
                                    model -> model.setBehaviour(image, Behaviour.bootsIn(Duration.ofMillis(200)))));
                    standalone.awaitOutput("Fleets are followed");
                    roll(agones.fleet("default", "game"));
                }
                // The Fleet asks for repairs, and even so there must be none.
                strandAServer();
                awaitStatus("Stalled", "1 stranded server in game-2");

                assertThat(read("audit", "--details"))
                        .contains("(game:1) -> ", "game-1 was scaled from 6 to 3", "Stalled: 1 stranded server")
                        .containsPattern("Z +5 +2 .*game:2");
                assertThat(read("replay")).contains("default/fleet/game", "No difference");
            }

            assertThat(refusedRequests()).isEqualTo(refusedBefore);
            try (KubernetesClient trial = Clusters.connect(kubeconfig, null)) {
                assertThatThrownBy(() ->
                                trial.resources(Fleet.class).withName("game").delete())
                        .hasMessageContaining("forbidden");
            }
            assertThat(refusedRequests()).as("after one write as that account").isEqualTo(refusedBefore + 1);
        }
    }

    private void roll(LiveFleet players) {
        awaitStatus("default/fleet/game", "Complete", ": 6 Ready");
        assertThat(players.allocate(1)).isEqualTo(1);
        awaitStatus(": 5 Ready");
        release(2);
        awaitStatus("Progressing");
        scale(1, 3);
        awaitStatus(": 2 Ready");
        scale(2, 5);
        awaitStatus(": 7 Ready");
        scale(1, 0);
        awaitStatus("Draining", "lowest Ready count 2, from 5");
    }

    private ChildProcess start(Path home) throws IOException {
        int broker = TestKafka.freePort();
        int registry = TestKafka.freePort();
        kafka = List.of(
                "--bootstrap-servers=127.0.0.1:" + broker, "--schema-registry-url=http://127.0.0.1:" + registry);
        return new ChildProcess(
                home,
                "standalone",
                "--read-only",
                "--partitions=1",
                "--data-dir=" + home.resolve("data"),
                "--kafka-port=" + broker,
                "--registry-port=" + registry,
                "--http-port=" + TestKafka.freePort());
    }

    private void replaceOurCrdsWithFleets() {
        var crds = client.apiextensions().v1().customResourceDefinitions();
        List.of("fleetrollouts", "noderollouts")
                .forEach(plural -> crds.withName(plural + ".rollstream.dev").delete());
        NativeFleet.installCrd(client);
    }

    private void release(int version) {
        apply(Fleet.class, """
                metadata: {name: game, annotations: {rollstream.dev/repair-finalizers: 'true'}}
                spec: {replicas: 6, template: %s}
                """.formatted(TEMPLATE.formatted(version)));
    }

    private void scale(int version, int replicas) {
        String uid = client.resources(Fleet.class)
                .withName("game")
                .get()
                .getMetadata()
                .getUid();
        apply(GameServerSet.class, """
                metadata:
                  name: game-%s
                  labels: {agones.dev/fleet: game}
                  ownerReferences: [{apiVersion: agones.dev/v1, kind: Fleet, name: game, uid: %s, controller: true}]
                spec: {replicas: %s, template: %s}
                """.formatted(version, uid, replicas, TEMPLATE.formatted(version)));
    }

    private void strandAServer() {
        GameServer server = apply(GameServer.class, """
                metadata:
                  name: stranded
                  labels: {agones.dev/fleet: game, agones.dev/gameserverset: game-2}
                  finalizers: [agones.dev/controller]
                spec: {}
                """);
        client.resource(server).delete();
    }

    private <T extends HasMetadata> T apply(Class<T> type, String yaml) {
        return client.resource(client.getKubernetesSerialization().unmarshal(yaml, type))
                .forceConflicts()
                .serverSideApply();
    }

    /** Since the API server started. RBAC has no opinion of what it does not allow. */
    private int refusedRequests() {
        String series = "authorization_attempts_total{result=\"no-opinion\"} ";
        return client.raw("/metrics")
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToInt(line -> Integer.parseInt(line.substring(series.length())))
                .sum();
    }

    private void awaitStatus(String... words) {
        WAIT.untilAsserted(() -> assertThat(read("status")).contains(words));
    }

    private String read(String command, String... flags) {
        Invocation done = Invocation.of(Stream.of(Stream.of(command, "game"), Stream.of(flags), kafka.stream())
                .flatMap(words -> words)
                .toArray(String[]::new));
        assertThat(done.status()).as("%s", done).isZero();
        return String.join("\n", done.out());
    }
}
