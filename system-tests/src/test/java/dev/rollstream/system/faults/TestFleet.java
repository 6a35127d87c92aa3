package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.kube.AgonesController;
import dev.rollstream.sim.kube.LiveFleet;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One test's FleetRollout. Its checks read the API server, and take nothing from rollstream on trust. */
final class TestFleet {
    static final String OLD = "game:1";
    static final String NEW = "game:2";

    private static final String NO_FINALIZERS = "[{\"op\": \"remove\", \"path\": \"/metadata/finalizers\"}]";

    final RolloutKey key;
    final LiveFleet players;

    private final Topics topics;
    private final KubernetesClient client;

    TestFleet(Rig rig, String name, String fields) {
        this(rig.cluster.client, rig.agones, rig.topics, name, fields);
    }

    /** {@code fields} are those of its spec, but for the template. */
    TestFleet(KubernetesClient client, AgonesController agones, Topics topics, String name, String fields) {
        this.client = client;
        this.topics = topics;
        key = RolloutKey.fleet("default", "default", name);
        players = agones.fleet("default", name);
        client.resource("""
                        apiVersion: rollstream.dev/v1
                        kind: FleetRollout
                        metadata: {name: %s, namespace: default}
                        spec: {%s, template: {spec: {template: {spec: {containers: [{name: game, image: "%s"}]}}}}}
                        """.formatted(name, fields, OLD)).create();
    }

    /** Waits for its first servers, and starts matches on some. */
    void fill(int ready, int matches) {
        awaitSettled(Phase.Complete, OLD, ready, List.of());
        startMatches(matches);
    }

    void startMatches(int matches) {
        assertThat(players.allocate(matches)).as("players served").isEqualTo(matches);
    }

    /** Releases the new image, and returns when its set has taken over and old servers are being retired. */
    void rollHalfway() {
        int oldReady = players.count(SimStage.READY, OLD);
        players.startScoring(NEW);
        patch("""
                [{"op": "replace", "path": "/spec/template/spec/template/spec/containers/0/image", "value": "%s"}]
                """.formatted(NEW));
        WAIT.alias("the rollout gets under way")
                .until(() -> players.count(SimStage.READY, NEW) > 0 && players.count(SimStage.READY, OLD) < oldReady);
    }

    /** Changes spec.replicas, and returns when the status says that there are just so many servers, all Ready. */
    void resize(int replicas) {
        patch("[{\"op\": \"replace\", \"path\": \"/spec/replicas\", \"value\": %s}]".formatted(replicas));
        WAIT.alias(key.name() + " is resized").atMost(Duration.ofMinutes(6)).until(() -> {
            FleetRollout rollout = resource().get();
            return rollout.status().path("observedGeneration").asLong(0) == rollout.generation()
                    && rollout.status().path("readyReplicas").asInt(0) == replicas;
        });
    }

    void assertStillRolling() {
        assertThat(players.count(SimStage.READY, OLD))
                .as("old Ready servers when the fault struck")
                .isPositive();
    }

    /** Waits until there are just these matches and Ready servers, one set, and a status and a state that say so. */
    void awaitSettled(Phase phase, String image, int ready, List<String> matches) {
        WAIT.untilAsserted(() -> {
            FleetRollout rollout = resource().get();
            List<GameServer> servers = list(GameServer.class);
            assertThat(matchesAmong(servers)).as("matches").containsExactlyInAnyOrderElementsOf(matches);
            assertThat(servers.stream().filter(server -> !isMatch(server)).map(TestFleet::describe))
                    .as("other servers, with the status %s", rollout.status())
                    .hasSize(ready)
                    .containsOnly("Ready " + image);
            assertThat(sets()).as("sets").hasSize(1);
            assertThat(rollout.status().path("phase").asString()).isEqualTo(phase.name());
            assertThat(rollout.status().path("observedGeneration").asLong(0)).isEqualTo(rollout.generation());
            assertThat(rollout.status().path("readyReplicas").asInt(0)).isEqualTo(ready);
        });
        WAIT.untilAsserted(() -> assertThat(topics.values(Topic.STATE, key))
                .last()
                .satisfies(state -> {
                    assertThat(state.getPhase()).isEqualTo(phase);
                    assertThat(state.getFresh()).isTrue();
                    assertThat(state.getFleet().getReadyReplicas()).isEqualTo(ready);
                }));
        assertNoMatchKilled();
    }

    /**
     * For a deleted rollout: waits until only these matches are left, ends them, and waits until nothing is. Then its
     * whole journal must replay.
     */
    void awaitWoundDown(List<String> matches) {
        WAIT.untilAsserted(() -> assertThat(list(GameServer.class))
                .allMatch(TestFleet::isMatch)
                .extracting(server -> server.getMetadata().getName())
                .containsExactlyInAnyOrderElementsOf(matches));
        players.endMatches();
        WAIT.untilAsserted(() -> {
            assertThat(resource().get()).as("the resource").isNull();
            assertThat(sets()).isEmpty();
            assertThat(list(GameServer.class)).isEmpty();
            assertThat(topics.read(Topic.STATE, key))
                    .last()
                    .as("the last state")
                    .isEqualTo(Optional.empty());
        });
        assertNoMatchKilled();
        assertJournalReplays();
    }

    void assertJournalReplays() {
        Invocation replay = Invocation.of(
                "replay",
                key.name(),
                "--bootstrap-servers=" + topics.kafka().bootstrapServers(),
                "--schema-registry-url=" + topics.kafka().registryUrl());
        assertThat(replay.status()).as("the status of %s", replay).isZero();
        assertThat(replay.out()).anyMatch(line -> line.contains("No difference"));
    }

    /** The names of its Allocated servers. */
    List<String> matches() {
        return matchesAmong(list(GameServer.class));
    }

    List<GameServerSet> sets() {
        return list(GameServerSet.class);
    }

    /** Deletes Ready servers, as someone might with kubectl. */
    void deleteReadyServers(int count) {
        List<GameServer> victims = list(GameServer.class).stream()
                .filter(server -> describe(server).startsWith("Ready"))
                .limit(count)
                .toList();
        assertThat(victims)
                .hasSize(count)
                .allSatisfy(server -> client.resource(server).delete());
    }

    void delete() {
        assertThat(resource().delete()).hasSize(1);
    }

    void forceFinalizerOff() {
        patch(NO_FINALIZERS);
        assertThat(resource().get()).isNull();
    }

    /** Deletes its sets past their finalizer, so that the garbage collector takes their servers. */
    void forceSetsAway() {
        for (GameServerSet set : sets()) {
            client.resource(set).delete();
            client.resources(GameServerSet.class)
                    .withName(set.getMetadata().getName())
                    .patch(PatchContext.of(PatchType.JSON), NO_FINALIZERS);
        }
    }

    void assertNoMatchKilled() {
        assertThat(players.score().killedMatches()).as("matches killed").isZero();
    }

    private void patch(String operations) {
        resource().patch(PatchContext.of(PatchType.JSON), operations);
    }

    private Resource<FleetRollout> resource() {
        return client.resources(FleetRollout.class).withName(key.name());
    }

    private <R extends HasMetadata> List<R> list(Class<R> type) {
        return client.resources(type)
                .withLabel(Marks.ROLLOUT, key.name())
                .list()
                .getItems();
    }

    private static List<String> matchesAmong(List<GameServer> servers) {
        return servers.stream()
                .filter(TestFleet::isMatch)
                .map(server -> server.getMetadata().getName())
                .toList();
    }

    private static boolean isMatch(GameServer server) {
        return describe(server).startsWith("Allocated");
    }

    private static String describe(GameServer server) {
        return (server.isMarkedForDeletion() ? "Deleting" : server.state()) + " "
                + server.spec().at("/template/spec/containers/0/image").asString();
    }
}
