package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.kubernetes.Clusters;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.api.InMemoryAws;
import dev.rollstream.sim.kube.AgonesController;
import dev.rollstream.sim.kube.LiveFleet;
import dev.rollstream.standalone.Standalone;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What happens in one namespace of a real API server costs no fleet in another anything. */
class NeighboursIT {
    private static final String DEEP = "{\"f:a\":".repeat(3_000) + "{}" + "}".repeat(3_000);
    private static final String LONG_KEY = "{\"" + "k".repeat(60_000) + "\": 1}";
    private static final String LIFELINE_STEPPED = "rollstream_lifeline_steps_total\\{outcome=\"applied\"} [1-9]";

    private static ControlPlane plane;
    private static AgonesController agones;
    private static InMemoryAws aws;

    @TempDir
    Path data;

    @BeforeAll
    static void startCluster(@TempDir Path directory) throws IOException, GeneralSecurityException {
        plane = new ControlPlane(directory, "neighbours-", "garbagecollector");
        plane.installRollstreamCrds();
        NativeFleet.installCrd(plane.client);
        agones = new AgonesController(plane.client, 1);
        agones.configure(model -> model.setBehaviour(TestFleet.OLD, Behaviour.bootsIn(Duration.ofMillis(200))));
        aws = new InMemoryAws(agones.aws());
    }

    @AfterAll
    static void stopCluster() {
        aws.close();
        agones.close();
        plane.close();
    }

    /** Each test's install is another, and need not wait for the last one's Leases to lapse. */
    @AfterEach
    void dropLeases() {
        plane.client
                .leases()
                .inAnyNamespace()
                .resources()
                .filter(lease -> lease.item().getMetadata().getName().startsWith("rollstream"))
                .forEach(Resource::delete);
    }

    @Test
    void oddObjectsCostOnlyTheirOwnRolloutsAndAreNamed() {
        createNamespace("odd");
        createRollout("odd", "listed", 0, DEEP);
        post("/apis/agones.dev/v1/namespaces/odd/fleets", """
                {"apiVersion": "agones.dev/v1", "kind": "Fleet", "metadata": {"name": "native"},
                 "spec": {"template": {"spec": {"extra": %s}}}}""".formatted(DEEP));

        try (var standalone = start(plane.client, Set.of())) {
            WAIT.untilAsserted(() -> assertThat(standalone.whyNotReady()).isEmpty());
            createRollout("odd", "watched", 0, LONG_KEY);
            post("/api/v1/nodes", """
                    {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "odd", "managedFields": [
                      {"manager": "odd", "operation": "Apply", "apiVersion": "v1", "fieldsType": "FieldsV1",
                       "fieldsV1": %s}]}, "spec": {"unschedulable": true}}""".formatted(DEEP));
            LiveFleet sound = createRollout("default", "sound", 3, "{}");

            WAIT.until(() -> sound.count(SimStage.READY) == 3);
            WAIT.untilAsserted(() -> {
                assertThat(status("odd", "listed").toString()).contains("Stalled", "at most 100 levels deep");
                assertThat(status("odd", "watched").toString()).contains("Stalled", "no key of more than 1000");
                assertThat(standalone.whyNotReady()).isEmpty();
            });
        }
        assertThat(plane.client.raw("/api/v1/nodes/odd"))
                .as("what the API server kept")
                .contains(DEEP);
        String kubeconfig = "--kubeconfig=" + plane.kubeconfig();
        assertThat(Invocation.of("doctor", "--skip=kafka,registry,aws", kubeconfig)
                        .out())
                .anyMatch(line -> line.matches("warn +specs +FleetRollout odd/listed .* levels deep"))
                .anyMatch(line -> line.matches("warn +specs +FleetRollout odd/watched .* characters"))
                .noneMatch(line -> line.startsWith("FAIL"));
        assertThat(Invocation.of("history", "listed", "-n", "odd", kubeconfig).status())
                .isZero();
    }

    @Test
    void aFleetWhoseRecordIsTooLargeIsStalledAndRefilledWhileItsPartitionGoesOn() throws Exception {
        createNamespace("large");
        LiveFleet large = createRollout("large", "game", 3, "{}");
        try (var standalone = start(plane.client, Set.of("large"))) {
            WAIT.until(() -> status("large", "game").path("readyReplicas").asInt(0) == 3);
            String serving = status("large", "game").path("servingSet").asString();

            observeHugeServers(standalone, true);

            WAIT.untilAsserted(
                    () -> assertThat(status("large", "game").toString()).contains("cannot decide", "bytes"));
            assertThat(status("large", "game").path("phase").asString()).isEqualTo("Stalled");
            assertThat(status("large", "game").path("servingSet").asString()).isEqualTo(serving);
            shrinkSets("large");
            WAIT.untilAsserted(() -> assertThat(metrics(standalone)).containsPattern(LIFELINE_STEPPED));
            WAIT.until(() -> large.count(SimStage.READY) == 3);
            LiveFleet sound = createRollout("large", "sound", 2, "{}");
            WAIT.until(() -> sound.count(SimStage.READY) == 2);

            observeHugeServers(standalone, false);

            WAIT.until(() -> status("large", "game").path("phase").asString().equals("Complete"));
        }
    }

    /** In place of the thousands of servers, each with a revision of its own, that a real cluster would need. */
    private static void observeHugeServers(Standalone standalone, boolean present) throws Exception {
        try (var session = KafkaSession.open(standalone.kafka());
                Producer<String, byte[]> producer = session.producer(Map.of())) {
            for (int number = 0; number < 12; number++) {
                var state = new ObjectState();
                state.setServer(ServerState.newBuilder()
                        .setRevision(number + "x".repeat(100_000))
                        .setPhase(ServerPhase.SHUTDOWN)
                        .setOverflowMarked(false)
                        .build());
                var server = new ObjectVersion("huge-" + number, "huge", 1_000_000L, present ? state : null);
                var event = new Observation(Instant.now(), ObjectKind.SERVER, server, null, false, List.of(), false);
                producer.send(new ProducerRecord<>(
                                session.name(Topic.SERVER_EVENTS),
                                RolloutKey.fleet("default", "large", "game").toString(),
                                session.format(Topic.SERVER_EVENTS).write(event)))
                        .get();
            }
        }
    }

    /** Only the watch of pods is refused, which the actuator does not need. */
    @Test
    void aForbiddenNamespaceIsStaleAndRefilledWhileAnotherRollsOn() throws IOException {
        Stream.of("open", "closed").forEach(NeighboursIT::createNamespace);
        LiveFleet closed = createRollout("closed", "game", 3, "{}");
        plane.client.resource("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: all-but-pods}
                rules:
                  - {apiGroups: [rollstream.dev, agones.dev, apps, coordination.k8s.io, events.k8s.io], resources: ["*"], verbs: ["*"]}
                  - {apiGroups: [""], resources: [nodes, namespaces, events], verbs: ["*"]}
                """).create();
        post("/api/v1/namespaces/default/serviceaccounts", "{\"metadata\": {\"name\": \"standalone\"}}");
        grant("ClusterRoleBinding", "default", "all-but-pods");
        grant("RoleBinding", "open", "cluster-admin");
        HasMetadata toClosed = grant("RoleBinding", "closed", "cluster-admin");
        Path kubeconfig = plane.writeKubeconfig(data.resolve("kubeconfig"), "default", "standalone");

        try (var client = Clusters.connect(kubeconfig, null);
                var standalone = start(client, Set.of("open", "closed"))) {
            WAIT.until(() -> status("closed", "game").path("readyReplicas").asInt(0) == 3);
            plane.client.resource(toClosed).delete();

            WAIT.untilAsserted(() -> assertThat(metrics(standalone))
                    .contains("rollstream_ingest_namespace_forbidden{namespace=\"closed\"} 1.0")
                    .containsPattern("rollstream_rollout_fresh\\{.*namespace=\"closed\".* 0.0"));
            LiveFleet open = createRollout("open", "game", 2, "{}");
            WAIT.until(() -> open.count(SimStage.READY) == 2);
            WAIT.untilAsserted(() -> assertThat(metrics(standalone))
                    .containsPattern("rollstream_rollout_fresh\\{.*namespace=\"open\".* 1.0"));

            shrinkSets("closed");
            WAIT.untilAsserted(() -> assertThat(metrics(standalone)).containsPattern(LIFELINE_STEPPED));
            WAIT.until(() -> closed.count(SimStage.READY) == 3);

            grant("RoleBinding", "closed", "cluster-admin");
            WAIT.untilAsserted(() -> assertThat(metrics(standalone))
                    .containsPattern("rollstream_rollout_fresh\\{.*namespace=\"closed\".* 1.0"));
        }
    }

    private static void shrinkSets(String namespace) {
        plane.client
                .resources(GameServerSet.class)
                .inNamespace(namespace)
                .resources()
                .forEach(set -> set.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"replicas\": 1}}"));
    }

    private static HasMetadata grant(String binding, String namespace, String role) {
        return plane.client.resource("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: %s
                metadata: {name: standalone, namespace: %s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, namespace: default, name: standalone}]
                """.formatted(binding, namespace, role)).create();
    }

    private static String metrics(Standalone standalone) throws IOException {
        try (var page = URI.create("http://127.0.0.1:" + standalone.httpPort() + "/metrics")
                .toURL()
                .openStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    private Standalone start(KubernetesClient client, Set<String> namespaces) {
        var free = Standalone.Settings.onFreePorts(data, 1);
        return Standalone.start(
                client,
                aws::newClients,
                new Standalone.Settings(data, free.ports(), free.http(), free.cluster(), namespaces, 1, false));
    }

    private static void createNamespace(String name) {
        post("/api/v1/namespaces", "{\"metadata\": {\"name\": \"%s\"}}".formatted(name));
    }

    private static LiveFleet createRollout(String namespace, String name, int replicas, String extra) {
        post("/apis/rollstream.dev/v1/namespaces/" + namespace + "/fleetrollouts", """
                {"apiVersion": "rollstream.dev/v1", "kind": "FleetRollout", "metadata": {"name": "%s"},
                 "spec": {"replicas": %s, "template": {"spec": {"extra": %s,
                   "template": {"spec": {"containers": [{"name": "game", "image": "%s"}]}}}}}}
                """.formatted(
                        name, replicas, extra, TestFleet.OLD));
        return agones.fleet(namespace, name);
    }

    private static JsonNode status(String namespace, String name) {
        return plane.client
                .resources(FleetRollout.class)
                .inNamespace(namespace)
                .withName(name)
                .require()
                .status();
    }

    private static void post(String path, String json) {
        assertThat(plane.client.raw(path, "POST", json)).isNotNull();
    }
}
