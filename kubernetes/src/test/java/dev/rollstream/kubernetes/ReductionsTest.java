package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SlotCount;
import dev.rollstream.schemas.avro.TemplateSummary;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ReductionsTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Test
    void aRevisionIsTheHashOfSortedCompactJson() {
        // printf '{"a":[{"x":"ö","y":1.5},2],"b":null}' | sha256sum
        assertThat(Revisions.of(read("b: null\na: [{y: 1.5, x: ö}, 2]", JsonNode.class)))
                .isEqualTo("b800acb25c");
    }

    @Test
    void settingsHashTheSameWithAndWithoutTheirDefaults() {
        var terse = read("metadata: {name: a}\nspec: {priorities: [{key: rooms}]}", FleetRollout.class);
        var full = read(
                "metadata: {name: a}\nspec: {scheduling: Packed, priorities: [{order: Ascending, key: rooms}]}",
                FleetRollout.class);

        assertThat(Revisions.ofSettings(terse)).isEqualTo(Revisions.ofSettings(full));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "7", "text", "[1]", "{template: 7, strategy: [], autoscaler: x, priorities: 3}"})
    void aSpecOfAnyShapeBecomesAProblem(String tree) {
        var state = Reductions.fleetRollout(
                read("metadata: {name: game}\nspec: %s\nstatus: %s".formatted(tree, tree), FleetRollout.class));

        assertThat(state.getProblem()).startsWith("spec.");
        assertThat(state.getRecorded()).isNull();
    }

    @Test
    void aRolloutResumesFromItsStatus() {
        var state = Reductions.fleetRollout(read("""
                metadata: {name: game, finalizers: [rollstream.dev/cleanup], deletionTimestamp: "2026-01-01T00:00:00Z"}
                status: {updatedAt: "1970-01-01T00:00:02.123Z", startedAt: "1970-01-01T00:00:01Z", targetRevision: new,
                         stableRevision: old, readyAtStart: 5, roomAtStart: 6, lowestReady: 4}
                """, FleetRollout.class));

        assertThat(state.getRecorded())
                .isEqualTo(new RecordedStatus(
                        Instant.ofEpochMilli(2123), "new", "old", Instant.ofEpochSecond(1), 5, 6, 4, 0, null, false));
        assertThat(state.getClaimed()).isTrue();
        assertThat(state.getDeleting()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "null,STARTING", "PortAllocation,STARTING", "Creating,STARTING", "Starting,STARTING", "Scheduled,BOOTING",
        "RequestReady,BOOTING", "Ready,READY", "Reserved,RESERVED", "Allocated,ALLOCATED", "Unhealthy,FAILED",
        "Error,FAILED", "Shutdown,SHUTDOWN", "Hibernating,UNKNOWN"
    })
    void eachOfAgonesStatesHasAPhase(String state, ServerPhase phase) {
        assertThat(Reductions.server(read("status: {state: " + state + "}", GameServer.class)))
                .isEqualTo(new ServerState(
                        "", phase, null, false, false, phase == ServerPhase.FAILED, true, Map.of(), false, null, 0L));
    }

    @Test
    void aServerThatFailsOnANodeWasNotRefused() {
        assertThat(Reductions.server(read("status: {state: Unhealthy, nodeName: n}", GameServer.class))
                        .getRefused())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"'orphan, rollstream.dev/cleanup', false", "rollstream.dev/cleanup, true", "example.com/backup, false"})
    void aClosedSetAwaitsItsReleaseOnceTheGarbageCollectorIsDone(String finalizers, boolean awaits) {
        var set = read(
                "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [" + finalizers + "]}",
                GameServerSet.class);

        assertThat(Reductions.set(set).getAwaitsRelease()).isEqualTo(awaits);
    }

    @ParameterizedTest
    @CsvSource({"agones.dev/controller,DELETING", "agones.dev,DELETING", "example.com/backup,FINALIZED"})
    void aDeletedServerIsToldByItsFinalizer(String finalizer, ServerPhase phase) {
        var server = read("""
                metadata:
                  deletionTimestamp: "2026-01-01T00:00:00Z"
                  finalizers: [%s]
                  labels: {rollstream.dev/revision: abc}
                  annotations: {rollstream.dev/overflow: "true"}
                  ownerReferences: [{kind: ConfigMap, uid: other}, {kind: GameServerSet, uid: set}]
                status: {state: Allocated, counters: {rooms: {count: 9223372036854775807}}}
                """.formatted(finalizer), GameServer.class);

        assertThat(Reductions.server(server))
                .isEqualTo(new ServerState(
                        "abc",
                        phase,
                        "set",
                        true,
                        false,
                        false,
                        true,
                        Map.of("counter/rooms", new SlotCount(Integer.MAX_VALUE, 1000)),
                        false,
                        null,
                        0L));
    }

    @ParameterizedTest
    @CsvSource({"12,12", "null,0", "99999999999,2147483647"})
    void aSetMayHaveAnyNumberOfReplicas(String written, int replicas) {
        var set = read("""
                metadata: {generation: 3, annotations: {rollstream.dev/settings: s}}
                spec: {replicas: %s}
                """.formatted(written), GameServerSet.class);

        assertThat(Reductions.set(set))
                .isEqualTo(new SetState(
                        3L, "", replicas, "s", false, false, Map.of(), new TemplateSummary(List.of(), null, Map.of())));
    }

    @Test
    void aHugeRolloutIsReducedToLittle() {
        String huge = "x".repeat(10_000);
        var state = Reductions.fleetRollout(
                read("""
                metadata: {name: game}
                spec: {template: {spec: {template: {spec: {containers: [%s]}}}}, scheduling: %s}
                status: {updatedAt: "1970-01-01T00:00:02Z", startedAt: "1970-01-01T00:00:01Z",
                         targetRevision: %2$s, stableRevision: %2$s}
                """.formatted(("{image: " + huge + "},").repeat(20), huge), FleetRollout.class));

        assertThat(state.getImages()).hasSize(8).containsOnly("x".repeat(252) + "...");
        assertThat(state.toString()).hasSizeLessThan(3_500);
    }

    @Test
    void noMemberOfAFleetCarriesLongText() {
        String huge = "x".repeat(10_000);
        var set = read("metadata: {annotations: {rollstream.dev/settings: %s}}".formatted(huge), GameServerSet.class);
        var server =
                read("metadata: {ownerReferences: [{kind: GameServerSet, uid: %s}]}".formatted(huge), GameServer.class);
        var pod = read(
                "metadata: {name: a}\nstatus: {containerStatuses: [{state: {waiting: {reason: %s}}}]}".formatted(huge),
                Pod.class);

        assertThat(Reductions.set(set).getSettings()).hasSize(63);
        assertThat(Reductions.server(server).getSetUid()).hasSize(63);
        assertThat(Reductions.pod(pod).getWaitingReason()).hasSize(63);
    }

    @Test
    void aStatusWithATimeThatFitsNoRecordIsIgnored() {
        var rollout = read("""
                metadata: {name: game}
                status: {updatedAt: "+999999999-01-01T00:00:00Z", startedAt: "1970-01-01T00:00:01Z", targetRevision: new}
                """, FleetRollout.class);

        assertThat(Reductions.fleetRollout(rollout).getRecorded()).isNull();
    }

    @Test
    void aPodSaysWhatItWaitsFor() {
        var homeless = read("""
                metadata: {name: a}
                status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
                """, Pod.class);
        var pulling = read("""
                metadata: {name: b}
                spec: {nodeName: n1}
                status:
                  containerStatuses:
                    - state: {waiting: {reason: ContainerCreating}}
                    - state: {waiting: {reason: ImagePullBackOff}}
                """, Pod.class);

        assertThat(Reductions.pod(homeless))
                .isEqualTo(new PodState("", false, true, false, null, false, null, null, null));
        assertThat(Reductions.pod(pulling))
                .isEqualTo(new PodState("", true, false, false, "ImagePullBackOff", false, null, null, null));
    }

    @ParameterizedTest
    @CsvSource({"Ready,True,true", "Ready,Unknown,false", "DiskPressure,True,false"})
    void aNodeIsReadyOnlyByItsReadyCondition(String type, String status, boolean ready) {
        var node = read("status: {conditions: [{type: %s, status: '%s'}]}".formatted(type, status), Node.class);

        assertThat(Reductions.node(node).getReady()).isEqualTo(ready);
    }

    private static <T> T read(String yaml, Class<T> type) {
        return YAML.unmarshal(yaml, type);
    }

    @Test
    void aGameThatOffersSessionsByLabelHasSlotsOfAnUnknownNumber() {
        var server = read("metadata: {labels: {agones.dev/sdk-gs-session-ready: 'false'}}", GameServer.class);

        assertThat(Reductions.server(server).getSlots()).isEqualTo(Map.of("labels", new SlotCount(0, 0)));
    }
}
