package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.PodEnd;
import dev.rollstream.schemas.avro.PodState;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodReaderTest {
    private static PodState read(String metadata, String status) {
        String yaml =
                "metadata: {annotations: {agones.dev/container: game}, " + metadata + "}\nstatus: {" + status + "}";
        return PodReader.state(new KubernetesSerialization().unmarshal(yaml, Pod.class));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            EXITED    | phase: Succeeded, containerStatuses: [{name: game, state: {terminated: {exitCode: 0}}}]
            FAILED    | containerStatuses: [{name: game, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]
                      | containerStatuses: [{name: logs, state: {terminated: {exitCode: 1}}}, {name: game, state: {running: {}}}]
            FAILED    | phase: Failed, initContainerStatuses: [{name: init, state: {terminated: {exitCode: 1}}}]
            FAILED    | reason: Evicted, message: 'The node was low on resource: memory. Container game was using 9Gi, request is 1Gi'
            FAILED    | reason: Evicted, message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.'
            DISRUPTED | reason: Evicted, message: 'The node was low on resource: ephemeral-storage. Container game was using 40Ki, request is 0, has larger'
            DISRUPTED | reason: Evicted, message: 'The node was low on resource: memory. Container logs was using 9Gi, request is 1Gi'
            DISRUPTED | reason: Evicted, message: 'The node had condition: [DiskPressure].'
            DISRUPTED | phase: Failed, reason: Terminated, containerStatuses: [{name: game, state: {terminated: {exitCode: 143}}}]
            DISRUPTED | phase: Failed, reason: OutOfcpu
            DISRUPTED | conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]
                      | conditions: [{type: DisruptionTarget, status: 'False'}]
            DISRUPTED | containerStatuses: [{name: game, state: {terminated: {exitCode: 255, reason: Unknown}}}]
            """)
    void aPodSaysHowItsGameEnded(PodEnd end, String status) {
        assertThat(read("", status).getEnd()).isEqualTo(end);
    }

    @Test
    void theExitCodeOfAGameThatWasToldToStopIsNoCrash() {
        String status = "phase: Failed, containerStatuses: [{name: game, state: {terminated: {exitCode: 143}}}]";

        assertThat(read("deletionTimestamp: '2026-01-01T00:00:00Z'", status).getEnd())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            137 | OOMKilled             | containerStatuses: [{name: game, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]
            139 | Error                 | containerStatuses: [{name: game, state: {running: {}}, lastState: {terminated: {exitCode: 139, reason: Error}}}]
                |                       | containerStatuses: [{name: logs, state: {terminated: {exitCode: 1, reason: Error}}}]
            137 | Evicted               | reason: Evicted, containerStatuses: [{name: game, state: {terminated: {exitCode: 137, reason: Error}}}]
                | PreemptionByScheduler | conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]
            """)
    void aPodSaysWhyItsGameEnded(Integer exitCode, String reason, String status) {
        assertThat(read("", status))
                .extracting(PodState::getExitCode, PodState::getEndReason)
                .containsExactly(exitCode, reason);
    }

    @ParameterizedTest
    @CsvSource({"ready-run, 137", "run-before-it, "})
    void onceAGameHasBeenReadyOnlyTheExitOfThatRunExplainsItsEnd(String run, Integer exitCode) {
        Pod pod = new KubernetesSerialization().unmarshal("""
                metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', annotations: {agones.dev/ready-container-id: ready-run}}
                status:
                  containerStatuses:
                    - {name: game, state: {terminated: {exitCode: 143}}, lastState: {terminated: {exitCode: 137, containerID: %s}}}
                """.formatted(run), Pod.class);

        assertThat(PodReader.state(pod).getExitCode()).isEqualTo(exitCode);
    }

    @Test
    void aNominatedPodIsAboutToGetRoom() {
        String refused = "conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]";

        assertThat(read("", refused).getUnschedulable()).isTrue();
        assertThat(read("", refused + ", nominatedNodeName: node-1").getUnschedulable())
                .isFalse();
    }

    @Test
    void aPodWhoseContainersAreBeingCreatedMayBeFetching() {
        assertThat(read("", "containerStatuses: [{name: game, state: {waiting: {reason: ContainerCreating}}}]")
                        .getFetching())
                .isTrue();
        assertThat(read("", "containerStatuses: [{name: game, state: {waiting: {reason: ErrImagePull}}}]")
                        .getFetching())
                .isFalse();
    }
}
