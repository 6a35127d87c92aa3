package dev.rollstream.sim;

import static dev.rollstream.sim.agones.SimStage.ALLOCATED;
import static dev.rollstream.sim.agones.SimStage.READY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.Reductions;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.kube.LiveFleet;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SimulatedClusterTest {
    private final SimulatedCluster cluster = new SimulatedCluster();
    private final KubernetesClient client = cluster.client();
    private final LiveFleet fleet = cluster.fleet("default", "game");

    @BeforeEach
    void hurry() {
        cluster.setBehaviour("game:v1", Behaviour.bootsIn(Duration.ofMillis(50)));
        cluster.configure(agones -> agones.quirks().gracePeriod(Duration.ofMillis(50)));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aSetGetsServersAndPodsThatLookLikeAgones() {
        open(2);
        GameServerSet set =
                client.resources(GameServerSet.class).withName("set").get();

        assertThat(servers()).hasSize(2).allSatisfy(server -> {
            assertThat(Reductions.server(server))
                    .isEqualTo(new ServerState(
                            "r1",
                            ServerPhase.READY,
                            set.getMetadata().getUid(),
                            false,
                            false,
                            false,
                            true,
                            Map.of(),
                            false,
                            null,
                            0L));
            assertThat(server.getFinalizers()).containsExactly("agones.dev/controller");
            assertThat(server.getMetadata().getLabels()).containsEntry(Marks.FLEET, "game");
            Pod pod = client.pods().withName(server.getMetadata().getName()).get();
            assertThat(Reductions.pod(pod))
                    .isEqualTo(new PodState("r1", true, false, false, null, false, null, null, null));
            assertThat(pod.hasOwnerReferenceFor(server)).isTrue();
            assertThat(pod.getSpec().getNodeName()).isEqualTo(server.nodeName()).startsWith("node-");
        });
    }

    @Test
    void aSetAtZeroKeepsItsMatchesAndMarksThemAsOverflow() {
        open(4);
        fleet.allocate(2);

        cluster.apply(Manifests.set("set", "game:v1", 0));

        eventually(() -> assertThat(servers())
                .extracting(server -> server.state() + " " + Marks.label(server, "outdated"))
                .containsExactly("Allocated true", "Allocated true"));
        fleet.endMatches();
        eventually(() -> assertThat(servers()).isEmpty());
        assertThat(client.pods().list().getItems()).isEmpty();
        assertThat(fleet.score().killedMatches()).isZero();
    }

    @Test
    void aClosedSetLeavesItsServersAndACascadeKillsThem() {
        open(2);
        fleet.allocate(2);
        var set = client.resources(GameServerSet.class).withName("set");
        set.withPropagationPolicy(DeletionPropagation.ORPHAN).delete();
        eventually(() -> assertThat(set.get()).isNull());

        open(1);
        fleet.allocate(1);
        set.delete();

        eventually(() -> assertThat(fleet.servers())
                .hasSize(2)
                .allMatch(server -> server.stage() == ALLOCATED && server.setUid() == null));
        assertThat(fleet.score().killedMatches()).isEqualTo(1);
    }

    @Test
    void podsSayWhyTheyWait() {
        cluster.configure(agones -> agones.setRoom(1));
        cluster.setBehaviour("game:v2", Behaviour.cannotBePulled());

        cluster.apply(Manifests.set("set", "game:v2", 2));

        eventually(() -> assertThat(client.pods().list().getItems())
                .map(Reductions::pod)
                .containsExactlyInAnyOrder(
                        new PodState("r1", true, false, false, "ImagePullBackOff", false, null, null, null),
                        new PodState("r1", false, true, false, null, false, null, null, null)));
    }

    @Test
    void podsSayHowTheyEnded() {
        cluster.setBehaviour("game:v1", Behaviour.bootsIn(Duration.ofMillis(50)).pulledIn(Duration.ofMillis(200)));
        Set<String> seen = ConcurrentHashMap.newKeySet();
        try (var informer = client.pods().inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Pod pod) {}

            @Override
            public void onUpdate(Pod before, Pod pod) {
                JsonNode status = client.getKubernetesSerialization().convertValue(pod.getStatus(), JsonNode.class);
                seen.add(status.path("phase").asString("") + " "
                        + status.at("/containerStatuses/0/state/waiting/reason").asString("")
                        + status.at("/containerStatuses/0/state/terminated/exitCode")
                                .asString("")
                        + status.at("/conditions/1/type").asString(""));
            }

            @Override
            public void onDelete(Pod pod, boolean unseen) {}
        })) {
            open(3);
            fleet.allocate(3);
            List<SimServer> matches = fleet.servers();

            cluster.configure(agones -> {
                agones.crash(matches.get(0), Exit.CODE_ZERO);
                agones.crash(matches.get(1), Exit.ERROR_CODE);
                agones.loseNode(matches.get(2).node());
            });

            eventually(() -> assertThat(seen)
                    .contains("Pending ContainerCreating", "Succeeded 0", "Failed 1", "Failed DisruptionTarget"));
            eventually(() -> assertThat(fleet.count(READY)).isEqualTo(3));
            assertThat(informer.isWatching()).isTrue();
        }
        assertThat(fleet.score().crashedMatches()).isEqualTo(2);
        assertThat(fleet.score().killedMatches()).isZero();
    }

    @Test
    void workThatAnOutageInterruptsIsFinishedAfterIt() {
        open(5);
        fleet.startTraffic(5, Duration.ofMillis(100));
        eventually(() -> assertThat(fleet.score().allocations()).isGreaterThan(2));

        cluster.api().setAway(true);
        int served = fleet.score().allocations();
        await().during(Duration.ofSeconds(1)).until(() -> fleet.score().allocations() == served);
        cluster.api().setAway(false);
        fleet.stopTraffic();

        eventually(() -> assertThat(servers())
                .hasSize(5)
                .allMatch(server -> server.state().equals("Ready")));
        assertThat(fleet.score().killedMatches()).isZero();
    }

    @Test
    void aManifestAsSavedOnWindowsIsAppliedAndItsImageCanBeChanged() {
        cluster.apply(("\uFEFF# two fleets\n" + Manifests.rollout("game", 3) + "---\n" + Manifests.rollout("other", 1))
                .replace("\n", "\r\n"));
        cluster.apply(Manifests.rollout("other", 1));

        cluster.release("default", "game", "game:v2");

        FleetRollout game = cluster.rollout("default", "game").orElseThrow();
        assertThat(Reductions.fleetRollout(game).getImages()).containsExactly("game:v2");
        assertThat(game.generation()).isEqualTo(2);
        assertThat(cluster.rollout("default", "other").orElseThrow().generation())
                .isEqualTo(1);
    }

    private void open(int replicas) {
        cluster.apply(Manifests.set("set", "game:v1", replicas));
        eventually(() -> assertThat(fleet.count(READY, "game:v1")).isEqualTo(replicas));
    }

    private List<GameServer> servers() {
        return client.resources(GameServer.class).list().getItems();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
    }
}
