package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.OldClientRules;
import dev.rollstream.schemas.avro.RecordedStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a FleetRollout keeps of its last usable spec and of its status, and what is read back. */
class CheckpointTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String URL = "http://me:s3cret@scaler/scale";
    private static final String STATUS = """
            {updatedAt: "2030-01-02T00:00:00Z", startedAt: "2030-01-01T00:00:00Z", targetRevision: a, stableRevision: a,
             desired: 20, readyReplicas: 8, release: {lastOrder: 7, pausedBy: ana, step: 1, stepMatches: 3,
               rollback: {rejectedRevision: b, toRevision: a, cause: Aborted, at: "2030-01-01T00:00:00Z"}}}
            """;

    private final FleetRollout rollout = YAML.unmarshal("""
            apiVersion: rollstream.dev/v1
            kind: FleetRollout
            metadata: {name: game, namespace: games, annotations: {tier: gold}}
            spec:
              scheduling: Distributed
              autoscaler: {policy: {type: Chain, chain: [
                {type: Webhook, webhook: {url: "%s"}},
                {type: Counter, counter: {key: rooms, bufferSize: 5, maxCapacity: 50}}]}}
              template: {spec: {counters: {rooms: {capacity: 4}},
                template: {spec: {containers: [{image: "game:1", env: [{name: KEY, value: hunter2}]}]}}}}
            """.formatted(URL), FleetRollout.class);

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "status", "annotations"})
    void theLastUsableSpecIsInForceWhicheverCopyIsLost(String lost) {
        writeStatus();
        FleetRolloutState usable = state();

        spec().put("scheduling", "Packed").put("minReadySeconds", -1);
        spec().withObject("/template/spec").remove("counters");
        if (lost.equals("status")) {
            rollout.setStatus(null);
        } else if (lost.equals("annotations")) {
            rollout.getMetadata().setAnnotations(Map.of());
        }
        writeStatus();

        assertThat(state().getEditProblem()).startsWith("spec.minReadySeconds");
        usable.setEditProblem(state().getEditProblem());
        usable.setOutline(null);
        assertThat(state()).isEqualTo(usable);
        assertThat(Revisions.ofSettings(rollout)).isEqualTo(usable.getSettings());
        assertThat(SignalRequests.of(rollout, state()).questions())
                .extracting(question -> ((SignalRequest.Webhook) question).url())
                .containsExactly(URL);
    }

    @Test
    void aWebhookThatTheBadEditTookOutIsStillAskedAndNoSecretIsShown() {
        writeStatus();

        spec().putObject("autoscaler");
        writeStatus();

        SignalRequests asked = SignalRequests.of(rollout, state());
        assertThat(asked.questions()).hasSize(1);
        assertThat(asked.annotations()).isEqualTo(Map.of("tier", "gold"));
        assertThat(rollout.status().toString()).doesNotContain("s3cret", "scaler/", "hunter2");
        assertThat(Marks.annotation(rollout, Checkpoint.ANNOTATION)).doesNotContain("hunter2");
    }

    @Test
    void aReplaceThatLosesEndpointsKeepsTheRestAndAsksNoOtherInTheirPlace() {
        ObjectNode check = spec().putArray("analysis").addObject();
        check.put("name", "errors")
                .put("address", "http://prometheus")
                .put("query", "up")
                .put("max", 1);
        writeStatus();
        FleetRolloutState usable = state();

        rollout.getMetadata().setAnnotations(Map.of());
        spec().put("minReadySeconds", -1)
                .withObject("/autoscaler/policy/chain/0/webhook")
                .put("url", "http://other");
        check.put("query", "down");
        writeStatus();
        writeStatus();

        usable.setEditProblem(state().getEditProblem());
        usable.setOutline(null);
        assertThat(state()).isEqualTo(usable);
        FleetRolloutState analyzing = state();
        analyzing.getRecorded().getRelease().setAnalyzing(true);
        assertThat(SignalRequests.of(rollout, analyzing).questions()).hasSize(2).allMatch(SignalRequest::isLost);

        spec().withObject("/autoscaler/policy/chain/0/webhook").put("url", URL);
        assertThat(SignalRequests.of(rollout, state()).questions())
                .extracting(question -> ((SignalRequest.Webhook) question).url())
                .containsExactly(URL);
    }

    @Test
    void aCheckpointFromAnotherNamespaceIsACopyUnlessVeleroMovedIt() {
        writeStatus();
        rollout.setStatus(null);
        assertThat(state().getRecorded().getCopied()).isFalse();

        rollout.getMetadata().setNamespace("prod");
        assertThat(state().getRecorded().getCopied()).isTrue();

        rollout.getMetadata().setLabels(Map.of("velero.io/restore-name", "monday"));
        assertThat(state().getRecorded().getCopied()).isFalse();
    }

    @Test
    void aRestoredResourceResumesFromItsCheckpoint() {
        writeStatus();
        RecordedStatus before = state().getRecorded();

        rollout.setStatus(YAML.unmarshal("observedGeneration: -1", JsonNode.class));

        before.setUpdatedAt(Instant.EPOCH);
        before.setDesired(-1);
        before.getRelease().setStepMatches(0);
        assertThat(state().getRecorded()).isEqualTo(before);
    }

    @Test
    void countsDoNotChangeIt() {
        writeStatus();

        ObjectNode busier = status().put("desired", 30).put("readyReplicas", 2);
        assertThat(Checkpoint.of(rollout, state()).changeFor(busier)).isEmpty();
        busier.withObject("/release").put("lastOrder", 8);
        assertThat(Checkpoint.of(rollout, state()).changeFor(busier)).isPresent();
    }

    @Test
    void aKeptProtocolIsRestoredWithItsClockAndItsCountsChangeNothing() {
        ObjectNode status = status();
        ObjectNode kept = status.withObject("/release").putArray("kept").addObject();
        kept.put("protocol", "7")
                .put("revision", "c")
                .put("keptAt", "2030-01-01T00:00:00Z")
                .put("buffer", 9);
        String annotation = Checkpoint.of(rollout, state()).changeFor(status).orElseThrow();
        rollout.getMetadata().setAnnotations(Map.of(Checkpoint.ANNOTATION, annotation));
        kept.put("buffer", 8).put("lastAllocationAt", "2030-01-01T00:10:00Z");

        assertThat(Checkpoint.of(rollout, state()).changeFor(status)).isEmpty();
        assertThat(state().getRecorded().getRelease().getKept())
                .singleElement()
                .extracting(KeptStatus::getProtocol, KeptStatus::getRevision, KeptStatus::getKeptAt)
                .containsExactly("7", "c", Instant.parse("2030-01-01T00:00:00Z"));
    }

    @Test
    void theLastUsableSpecKeepsItsProtocolAndALackingLabelIsNoProblem() {
        spec().putObject("oldClients").put("label", "example.com/protocol");
        assertThat(state().getProblem()).isNull();
        assertThat(state().getRules().getOldClients())
                .isEqualTo(new OldClientRules("example.com/protocol", "", 1, 900, 86_400));

        spec().withObject("/template/metadata/labels").put("example.com/protocol", "7");
        writeStatus();
        spec().put("minReadySeconds", -1)
                .withObject("/template/metadata/labels")
                .put("example.com/protocol", "8");

        assertThat(state().getRules().getOldClients().getProtocol()).isEqualTo("7");
    }

    @Test
    void aCopyUnderAnotherNameHasNoPast() {
        writeStatus();

        rollout.setStatus(null);
        rollout.getMetadata().setName("other");

        assertThat(state().getRecorded()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "[]", "7", "{\"name\": \"game\", \"usableSpec\": {\"spec\": {\"replicas\": \"x\"}}}"})
    void anAnnotationThatIsNoCheckpointIsPassedOver(String text) {
        rollout.getMetadata().setAnnotations(Map.of(Checkpoint.ANNOTATION, text));
        spec().put("minReadySeconds", -1);

        assertThat(state().getProblem()).startsWith("spec.minReadySeconds");
        assertThat(state().getRecorded()).isNull();
    }

    @Test
    void aZeroThatWasThereUnderAnAutoscalerIsNoSizeEvenAfterARestore() {
        spec().put("replicas", 0);
        writeStatus();

        spec().remove("autoscaler");
        writeStatus();
        rollout.setStatus(null);
        assertThat(state().getAutoscaler().getChain()).isEmpty();
        assertThat(state().getRecorded().getDesired()).isEqualTo(20);

        spec().put("replicas", 1);
        writeStatus();
        spec().put("replicas", 0);
        assertThat(state().getAutoscaler()).isNull();
    }

    @Test
    void aZeroThatComesAsTheAutoscalerGoesIsASize() {
        writeStatus();

        spec().put("replicas", 0).remove("autoscaler");

        assertThat(state().getAutoscaler()).isNull();
    }

    /** As the actuator does. */
    private void writeStatus() {
        Checkpoint checkpoint = Checkpoint.of(rollout, state());
        Map<String, String> annotations = new HashMap<>(rollout.getMetadata().getAnnotations());
        checkpoint.changeFor(status()).ifPresent(text -> annotations.put(Checkpoint.ANNOTATION, text));
        rollout.getMetadata().setAnnotations(annotations);
        rollout.setStatus(checkpoint.completing(status()));
    }

    private static ObjectNode status() {
        return (ObjectNode) YAML.unmarshal("---\n" + STATUS, JsonNode.class);
    }

    private ObjectNode spec() {
        return (ObjectNode) rollout.spec();
    }

    private FleetRolloutState state() {
        return Reductions.fleetRollout(rollout);
    }
}
