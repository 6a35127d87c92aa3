package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.Notice;
import dev.rollstream.schemas.avro.ServerPhase;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DrainMarksTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final RolloutKey OURS = RolloutKey.nodes("c", "ops", "a");
    private static final RolloutKey THEIRS = RolloutKey.nodes("c", "ops", "b");
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    private static final NodeMarks NONE = new NodeMarks(false, false, false, false, false, false, false);
    private static final NodeMarks ALL = new NodeMarks(true, true, true, false, false, false, false);
    private static final NodeMarking CORDONED_AND_SHIELDED = new NodeMarking(
            Map.of(NodeMarking.SCALE_DOWN_DISABLED, "true", NodeClaim.DO_NOT_DISRUPT, "true"), false, true, false);

    @Test
    void anyMarksReadBackAsWrittenAndUndoingLeavesTheNodeAsItWas() {
        List<NodeMarks> every = IntStream.range(0, 128)
                .mapToObj(bits -> new NodeMarks(
                        (bits & 1) > 0,
                        (bits & 2) > 0,
                        (bits & 4) > 0,
                        (bits & 8) > 0,
                        (bits & 16) > 0,
                        (bits & 32) > 0,
                        (bits & 64) > 0))
                .filter(marks -> !marks.getDrained() || marks.getDraining() || marks.getFollowing())
                .toList();
        for (NodeMarking found : List.of(NodeMarking.NONE, CORDONED_AND_SHIELDED)) {
            for (NodeMarks first : every) {
                for (NodeMarks second : every) {
                    NodeMarking marked = found.with(OURS, first, NOW).with(OURS, second, NOW);

                    assertThat(marked.marksOf(OURS)).isEqualTo(second);
                    assertThat(marked.marksOf(THEIRS)).isEqualTo(NONE);
                    assertThat(marked.with(THEIRS, NONE, NOW)).isEqualTo(marked);
                    assertThat(marked.with(OURS, NONE, NOW)).isEqualTo(found);
                }
            }
        }
    }

    @Test
    void aNodeThatSomeoneUncordonedIsStillMarkedAndTheNextCordonIsOurs() {
        var draining = new NodeMarks(false, false, true, false, false, false, false);
        var uncordoned =
                new NodeMarking(CORDONED_AND_SHIELDED.with(OURS, draining, NOW).annotations(), false, false, false);

        assertThat(uncordoned.marksOf(OURS)).isEqualTo(new NodeMarks(true, false, false, false, false, false, false));
        assertThat(uncordoned.with(OURS, NONE, NOW).hasTraceOf(OURS)).isFalse();
        assertThat(uncordoned.with(OURS, NONE, NOW).cordoned()).isFalse();
        assertThat(uncordoned.with(OURS, draining, NOW).with(OURS, NONE, NOW).cordoned())
                .isFalse();
    }

    @Test
    void marksThatAnotherRolloutLeftBehindAreTakenOver() {
        assertThat(NodeMarking.NONE.with(THEIRS, ALL, NOW).with(OURS, ALL, NOW).with(OURS, NONE, NOW))
                .isEqualTo(NodeMarking.NONE);
    }

    @Test
    void aPatchKeepsOtherTaintsAndLosesToAnyOtherWrite() {
        Node node = YAML.unmarshal("""
                metadata: {name: a, resourceVersion: "7", annotations: {team: games, rollstream.dev/shielded-by: c/NodeRollout/ops/a}}
                spec: {taints: [{key: dedicated, value: games, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}]}
                """, Node.class);

        assertThat(NodeMarking.mergePatch(
                                node,
                                marking -> marking.with(
                                        OURS, new NodeMarks(true, false, true, false, false, false, false), NOW))
                        .<JsonNode>map(it -> it))
                .contains(YAML.unmarshal("""
                metadata:
                  resourceVersion: "7"
                  annotations:
                    rollstream.dev/outdated-by: c/NodeRollout/ops/a
                    rollstream.dev/drained-by: c/NodeRollout/ops/a
                    rollstream.dev/drain-began: "2026-01-01T12:00:00Z"
                    rollstream.dev/shielded-by: null
                spec:
                  unschedulable: true
                  taints:
                    - {key: dedicated, value: games, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}
                    - {key: rollstream.dev/outdated, effect: PreferNoSchedule}
                """, JsonNode.class));
        assertThat(NodeMarking.mergePatch(node, marking -> marking.with(THEIRS, NONE, NOW)))
                .isEmpty();
    }

    @Test
    void theTimeOfTheMarksComesOffWithTheLastOfThem() {
        NodeMarking marked = NodeMarking.NONE.with(OURS, ALL, NOW).markedAt(NOW.plusMillis(7));

        assertThat(marked.markedAt()).contains(NOW.plusMillis(7));
        assertThat(marked.with(OURS, NONE, NOW).markedAt(NOW)).isEqualTo(NodeMarking.NONE);
    }

    @Test
    void onlyAHeldServerIsToldToStopAcceptingAndToClose() {
        var terms = new DrainTerms(NOW, List.of(), List.of());
        DrainMarks told = server(ServerPhase.ALLOCATED, DrainMarks.NONE).marksUnder(OURS, terms);

        assertThat(server(ServerPhase.READY, DrainMarks.NONE).marksUnder(OURS, terms))
                .isEqualTo(new DrainMarks(OURS.toString(), false, false, "", null));
        assertThat(server(ServerPhase.SHUTDOWN, DrainMarks.NONE).marksUnder(OURS, terms))
                .isEqualTo(DrainMarks.NONE);
        assertThat(DrainMarks.NONE.patchTo(told).toString())
                .contains(Marks.DISPLACED, Marks.ACCEPTING + "\":\"false", "NodeDrain", Marks.CLOSE_BY + "\":\"" + NOW);
        assertThat(server(ServerPhase.RESERVED, told).marksWithout(OURS)).isEqualTo(DrainMarks.NONE);
        assertThat(server(ServerPhase.RESERVED, told).marksWithout(THEIRS)).isEqualTo(told);
        assertThat(told.patchTo(DrainMarks.NONE).toString())
                .contains(Marks.ACCEPTING + "\":null", Marks.DISPLACED + "\":null", Marks.CLOSE_BY + "\":null");
    }

    @ParameterizedTest
    @CsvSource({"agones.dev/fleet: lobby", "rollstream.dev/accepting: \"true\""})
    void undoingADrainLeavesANativeFleetsServerWithTheLabelsOfItsTemplate(String label) {
        GameServer found = YAML.unmarshal("""
                metadata: {name: a, labels: {%s}, annotations: {team: games}}
                status: {state: Allocated}
                """.formatted(label), GameServer.class);

        GameServer drained = patched(found, it -> it.marksUnder(OURS, new DrainTerms(NOW, List.of(), List.of())));
        GameServer restored = patched(drained, it -> it.marksWithout(OURS));

        assertThat(Marks.label(drained, Marks.ACCEPTING)).isEqualTo("false");
        assertThat(restored.getMetadata()).isEqualTo(found.getMetadata());
    }

    @ParameterizedTest
    @CsvSource({"60, 0", "-60, -60"})
    void aDrainsNoticeReplacesAReleasesAndKeepsTheSoonerTime(int given, int kept) {
        var released = new DrainMarks("", true, false, "", new Notice(ClosingReason.Release, NOW.plusSeconds(given)));

        assertThat(server(ServerPhase.ALLOCATED, released)
                        .marksUnder(OURS, new DrainTerms(NOW, List.of(), List.of()))
                        .notice())
                .isEqualTo(new Notice(ClosingReason.NodeDrain, NOW.plusSeconds(kept)));
    }

    @ParameterizedTest
    @CsvSource({
        "aws:///us-east-1a/i-0abc, i-0abc",
        "aws:////i-0abc, i-0abc",
        "aws:///us-east-1a/5f1c/fargate-ip-10-0-0-1.ec2.internal, ''",
        "gce://project/zone/i-0abc, ''",
        ", ''"
    })
    void findsTheInstanceInAProviderId(String provider, String instance) {
        assertThat(ReducedNode.instanceId(new NodeBuilder()
                        .withNewSpec()
                        .withProviderID(provider)
                        .endSpec()
                        .build()))
                .isEqualTo(instance);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            labels: {agones.dev/role: gameserver}              | Succeeded | GAME_SERVER
            ownerReferences: [{kind: DaemonSet}]               | Running   | IGNORED
            annotations: {kubernetes.io/config.mirror: abc}    | Running   | IGNORED
            name: job                                          | Failed    | IGNORED
            ownerReferences: [{kind: ReplicaSet}]              | Pending   | EVICTED
            deletionTimestamp: "2026-01-01T00:00:00Z"          | Running   | EVICTED
            """)
    void knowsWhatAPodIsToADrain(String metadata, String phase, PodRole role) {
        assertThat(PodRole.of(
                        YAML.unmarshal("metadata: {%s}\nstatus: {phase: %s}".formatted(metadata, phase), Pod.class)))
                .isEqualTo(role);
    }

    private static GameServer patched(GameServer server, Function<HostedServer, DrainMarks> wanted) {
        HostedServer hosted = HostedServer.of(server);
        JsonNode patch = hosted.marks().patchTo(wanted.apply(hosted)).path("metadata");
        GameServer next = YAML.clone(server);
        merge(patch.path("labels"), next.getMetadata().getLabels());
        merge(patch.path("annotations"), next.getMetadata().getAnnotations());
        return next;
    }

    private static void merge(JsonNode patch, Map<String, String> into) {
        patch.forEachEntry((name, value) -> into.compute(name, (key, was) -> value.stringValue(null)));
    }

    private static HostedServer server(ServerPhase phase, DrainMarks marks) {
        return new HostedServer("games", "a", "game", false, "n", phase, NOW, NodeFit.ANYWHERE, marks);
    }
}
