package dev.rollstream.actuator.kubernetes;

import static dev.rollstream.actuator.kubernetes.StubApiServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.OverflowOrder;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.actuator.node.LiveNode;
import dev.rollstream.actuator.node.LiveRollout;
import dev.rollstream.actuator.node.NativeFleet;
import dev.rollstream.actuator.node.NodePod;
import dev.rollstream.actuator.node.NodeServer;
import dev.rollstream.actuator.node.ReadException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.InstanceStatus;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RecordedNodeStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.TemplateSummary;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class KubernetesNodesTest {
    private static final RolloutKey KEY = RolloutKey.nodes("default", "ops", "patch");
    private static final String ROLLOUT = "/apis/rollstream.dev/v1/namespaces/ops/noderollouts/patch";
    private static final String AGONES = "/apis/agones.dev/v1/namespaces/games/";
    private static final String PODS = "GET /api/v1/pods?limit=500&fieldSelector=spec.nodeName%3Dn1";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private StubApiServer api;
    private KubernetesNodes nodes;

    @BeforeEach
    void start() throws IOException {
        api = new StubApiServer();
        nodes = new KubernetesNodes(api.client, "default", Set.of());
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void podsAreReadFromEveryPage() {
        api.answer(PODS, 200, "{'metadata': {'continue': 'a/b'}, 'items': [{" + meta("web", "") + "}]}");
        api.answer(
                PODS + "&continue=a%2Fb",
                200,
                "{'items': [{"
                        + meta("pod", ", 'labels': {'agones.dev/role': 'gameserver'}" + ownedBy("GameServer", "match"))
                        + "}]}");

        assertThat(nodes.readPods("n1"))
                .containsExactly(
                        pod("web"),
                        new NodePod("games", "pod", "uid-pod", NodePod.Role.GAME_SERVER, false, "match", false));
    }

    @Test
    void anAnswerThatIsNotTheApiServersNeverPassesForAnEmptyNode() {
        assertUnreadable(() -> nodes.readPods("n1"), Outcome.FAILED, "404");
        assertUnreadable(() -> nodes.readNode(KEY, "n1"), Outcome.FAILED, "404");
        api.answer(PODS, 200, "{}");
        assertUnreadable(() -> nodes.readPods("n1"), Outcome.FAILED, "/pods");

        api.answer("GET /api/v1/nodes/n1", 404, "{'reason': 'NotFound'}");
        assertThat(nodes.readNode(KEY, "n1")).isEmpty();
    }

    @Test
    void aReadThatRbacDeniesIsRejectedByName() {
        api.answer(PODS, 403, "{'message': 'pods is forbidden: cannot list resource pods'}");
        assertUnreadable(() -> nodes.readPods("n1"), Outcome.REJECTED, "cannot list resource pods");
    }

    @Test
    void aNodeWithGameServersAndNoProviderCouldBeAnyInstance() {
        api.answer("GET /api/v1/nodes?limit=500", 200, "{'items': [" + node("n1", "") + "]}");
        api.answer(PODS, 200, "{'items': [{" + meta("web", "") + "}]}");
        assertThat(nodes.readNodesOf("i-1")).isEmpty();

        api.answer(PODS, 200, "{'items': [{" + meta("pod", ", 'labels': {'agones.dev/role': 'gameserver'}") + "}]}");
        assertThat(nodes.readNodesOf("i-1")).containsExactly("n1");
    }

    @Test
    void nodesAreFoundByTheirProviderAndDeletedByTheirUid() {
        api.answer(
                "GET /api/v1/nodes?limit=500",
                200,
                "{'items': [" + node("n1", "i-1") + ", " + node("n2", "i-11") + "]}");
        assertThat(nodes.readNodesOf("i-1")).containsExactly("n1");

        api.answer("GET /api/v1/nodes/n1", 200, node("n1", "i-1"));
        nodes.deleteNode(nodes.readNode(KEY, "n1").orElseThrow());
        assertThat(api.last().line()).isEqualTo("DELETE /api/v1/nodes/n1");
        assertThat(api.last().json().path("preconditions")).isEqualTo(json("{'uid': 'uid-n1'}"));
    }

    @Test
    void aNodeIsMarkedOnlyAtTheVersionThatWasChecked() {
        var cordoned = new NodeMarks(false, false, true, false, false, false, false);
        api.answer("GET /api/v1/nodes/n1", 200, node("n1", "i-1"));
        LiveNode node = nodes.readNode(KEY, "n1").orElseThrow();
        nodes.markNode(KEY, node, cordoned, Instant.EPOCH);

        String began = api.last()
                .json()
                .at("/metadata/annotations")
                .path("rollstream.dev/drain-began")
                .asString();
        assertThat(Instant.parse(began)).isBeforeOrEqualTo(Instant.now());
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata': {'resourceVersion': '7', 'annotations': {'rollstream.dev/drained-by': '"
                        + KEY + "', 'rollstream.dev/drain-began': '" + began
                        + "', 'rollstream.dev/marked-at': '1970-01-01T00:00:00Z'}}, 'spec': {'unschedulable': true}}"));
        api.answer("GET /api/v1/nodes/n1", 200, node("n1", "i-1").replace("'7'", "'8'"));
        assertThat(nodes.markNode(KEY, node, cordoned, Instant.EPOCH).endedIn(WriteResult.Cause.CONFLICT))
                .isTrue();
        assertThat(api.last().line()).startsWith("GET");
    }

    @Test
    void markingTouchesOnlyMetadataAndRetiringCarriesTheVersion() {
        nodes.markServers(KEY, List.of(readServer("Allocated")), new DrainTerms(null, List.of(), List.of()));
        assertThat(api.last().line()).isEqualTo("PATCH " + AGONES + "gameservers/a");
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata': {'resourceVersion': '7', 'annotations': {'rollstream.dev/displaced-by': '"
                        + KEY + "', 'rollstream.dev/notified-by': '" + KEY
                        + "', 'rollstream.dev/closing-reason': 'NodeDrain',"
                        + " 'rollstream.dev/close-by': null}, 'labels': {'rollstream.dev/accepting': 'false'}}}"));

        nodes.shutDown(List.of(readServer("Ready")));
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata': {'resourceVersion': '7'}, 'status': {'state': 'Shutdown'}}"));
    }

    @ParameterizedTest
    @CsvSource({"RollingUpdate, 10%, 10, true", "RollingUpdate, 3, 3, false", "Recreate, 3, , "})
    void aFleetIsReadWithItsOwnSetsAndBudget(String type, String written, Integer value, Boolean percent) {
        String query = "?limit=500&labelSelector=agones.dev%2Ffleet%3Dlobby";
        String set = "{" + meta("set", ownedBy("Fleet", "lobby")) + ", 'spec': {'replicas': 5}}";
        api.answer("GET " + AGONES + "gameserversets/set", 200, set);
        api.answer(
                "GET " + AGONES + "fleets/lobby",
                200,
                "{" + meta("lobby", "") + ", 'spec': {'replicas': 8, 'strategy': {'type': '" + type
                        + "', 'rollingUpdate': {'maxUnavailable': "
                        + (written.endsWith("%") ? "'" + written + "'" : written) + "}}}}");
        api.answer(
                "GET " + AGONES + "gameserversets" + query,
                200,
                "{'items': [" + set + ", {" + meta("ours", "") + "}]}");
        api.answer("GET " + AGONES + "gameservers" + query, 200, "{'items': [" + server("Ready") + "]}");
        NodeServer server = readServer("Ready");

        assertThat(nodes.readFleetOf(server))
                .contains(new NativeFleet(
                        "Fleet games/lobby",
                        8,
                        value == null ? null : new CountOrPercent(value, percent),
                        List.of(new CachedSet(
                                "uid-set",
                                "set",
                                7,
                                new SetState(
                                        0L,
                                        "",
                                        5,
                                        "",
                                        false,
                                        false,
                                        Map.of(),
                                        new TemplateSummary(List.of(), null, Map.of())),
                                OverflowOrder.USUAL,
                                false)),
                        List.of(server)));
    }

    @Test
    void aSetWithNoFleetStandsForItself() {
        api.answer("GET " + AGONES + "gameserversets/set", 200, "{" + meta("set", "") + ", 'spec': {'replicas': 5}}");
        api.answer(
                "GET " + AGONES + "gameservers?limit=500&labelSelector=agones.dev%2Fgameserverset%3Dset",
                200,
                "{'items': []}");
        NativeFleet fleet = nodes.readFleetOf(readServer("Ready")).orElseThrow();

        assertThat(fleet.title()).isEqualTo("GameServerSet games/set");
        assertThat(fleet.replicas()).isEqualTo(5);
    }

    @Test
    void budgetsAreNamedAndStopNoOtherEviction() {
        List<NodePod> pods =
                IntStream.range(0, 20).mapToObj(n -> pod("db-" + n)).toList();
        pods.forEach(
                pod -> api.answer(
                        eviction(pod.name()),
                        429,
                        "{'message': 'Cannot evict pod', 'details': {'causes': "
                                + "[{'reason': 'DisruptionBudget', 'message': 'The disruption budget quorum needs 3 healthy pods'}]}}"));
        api.answer(eviction("db-19"), 201, "{'status': 'Success'}");
        List<WriteResult<NodePod>> writes = nodes.evict(pods);

        assertThat(writes.get(0))
                .isEqualTo(WriteResult.notDone(
                        WriteResult.Cause.CONFLICT,
                        "a PodDisruptionBudget forbids it: The disruption budget quorum needs 3 healthy pods"));
        assertThat(writes.get(19)).isEqualTo(WriteResult.done(pod("db-19")));
    }

    @ParameterizedTest
    @CsvSource({
        "429, Too many requests, FAILED",
        "403, cannot create resource pods/eviction, REJECTED",
        "500, This pod has more than one PodDisruptionBudget, REJECTED",
        "409, the UID in the precondition does not match, GONE",
        "404, not found, GONE"
    })
    void anEvictionIsForOneUidAndItsOtherAnswersAreToldApart(int code, String message, WriteResult.Cause cause) {
        api.answer(eviction("web"), code, "{'message': '" + message + "'}");

        assertThat(nodes.evict(List.of(pod("web"))).get(0).endedIn(cause)).isTrue();
        assertThat(api.last().json())
                .isEqualTo(
                        json(
                                "{'apiVersion': 'policy/v1', 'kind': 'Eviction', 'metadata': "
                                        + "{'namespace': 'games', 'name': 'web'}, 'deleteOptions': {'preconditions': {'uid': 'uid-web'}}}"));
    }

    @Test
    void theStatusThatIsWrittenIsTheOneThatARolloutResumesFrom() {
        var figures = new NodeStatus(
                "game-nodes",
                3,
                4,
                2,
                1,
                NOW.minusSeconds(9),
                true,
                true,
                true,
                List.of(new InstanceStatus("i-1", "n1", "draining", 2, "Outdated", null, null, 0, List.of())),
                List.of("i-7"),
                true,
                null,
                false,
                0,
                0,
                0,
                0,
                0);
        var state = new RolloutState(
                "default",
                KEY.kind(),
                "ops",
                "patch",
                "uid",
                NOW,
                2L,
                Phase.Complete,
                "done",
                true,
                false,
                null,
                figures);
        nodes.writeStatus(readRollout("{}"), state, List.of());
        assertThat(api.last().line()).isEqualTo("PATCH " + ROLLOUT + "/status");
        JsonNode status = api.last().json().at("/1/value");

        assertThat(status.path("working"))
                .isEqualTo(json("[{'instanceId': 'i-1', 'node': 'n1', 'step': 'draining', 'matches': 2,"
                        + " 'reason': 'Outdated', 'overdue': 0, 'waitingFor': []}]"));
        assertThat(status.has("labelSelector")).isFalse();
        assertThat(readRollout(status.toString()).state().getRecorded())
                .isEqualTo(new RecordedNodeStatus(NOW, 2L, NOW.minusSeconds(9), true, true, true, 1, true, false));
    }

    @Test
    void othersFinalizersStay() {
        nodes.removeFinalizer(readRollout("{}"));
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata': {'resourceVersion': '7', 'finalizers': ['theirs']}}"));
    }

    private LiveRollout readRollout(String status) {
        api.answer(
                "GET " + ROLLOUT,
                200,
                "{'metadata': {'namespace': 'ops', 'name': 'patch', 'uid': 'uid', 'resourceVersion': '7', "
                        + "'creationTimestamp': '2029-01-01T00:00:00Z', 'finalizers': ['rollstream.dev/cleanup', 'theirs']}, "
                        + "'spec': {'asgName': 'game-nodes'}, 'status': " + status + "}");
        return nodes.readRollout(KEY).orElseThrow();
    }

    private NodeServer readServer(String state) {
        api.answer("GET " + AGONES + "gameservers/a", 200, server(state));
        return nodes.readServers(List.of(new NodePod("games", "a", "uid", NodePod.Role.GAME_SERVER, false, "a", false)))
                .get(0);
    }

    private static void assertUnreadable(Runnable read, Outcome outcome, String words) {
        assertThatThrownBy(read::run)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        ReadException.class,
                        e -> assertThat(e.result().outcome()).isEqualTo(outcome));
    }

    private static String eviction(String pod) {
        return "POST /api/v1/namespaces/games/pods/" + pod + "/eviction";
    }

    private static NodePod pod(String name) {
        return new NodePod("games", name, "uid-" + name, NodePod.Role.OTHER, false, null, false);
    }

    private static String server(String state) {
        return "{" + meta("a", ownedBy("GameServerSet", "set")) + ", 'status': {'state': '" + state + "'}}";
    }

    private static String node(String name, String instance) {
        return "{" + meta(name, "") + ", 'spec': {'providerID': 'aws:///us-east-1a/" + instance + "'}}";
    }

    private static String meta(String name, String more) {
        return "'metadata': {'namespace': 'games', 'name': '" + name + "', 'uid': 'uid-" + name
                + "', 'resourceVersion': '7'" + more + "}";
    }

    private static String ownedBy(String kind, String name) {
        return ", 'ownerReferences': [{'kind': '" + kind + "', 'name': '" + name + "', 'uid': 'uid-" + name + "'}]";
    }
}
