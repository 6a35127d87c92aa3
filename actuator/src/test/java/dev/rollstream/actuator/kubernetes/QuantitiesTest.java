package dev.rollstream.actuator.kubernetes;

import static dev.rollstream.actuator.kubernetes.StubApiServer.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.kubernetes.FleetRollout;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class QuantitiesTest {
    /** Every place in which Agones' CRD of a set has a quantity, beside numbers that are none. */
    private static final String SERVER = """
            {'counters': {'requests': {'capacity': 4}, 'resources': {'limits': 1}},
             'template': {'spec': {
               'priority': 7,
               'overhead': {'cpu': Q},
               'resources': {'limits': {'cpu': Q}},
               'initContainers': [{'resources': {'requests': {'cpu': Q}}}],
               'containers': [{
                 'readinessProbe': {'tcpSocket': {'port': 80}},
                 'resources': {'limits': {'cpu': Q, 'nvidia.com/gpu': Q}, 'requests': {'memory': Q}},
                 'env': [{'valueFrom': {'resourceFieldRef': {'divisor': Q}}}]}],
               'volumes': [
                 {'emptyDir': {'sizeLimit': Q}},
                 {'downwardAPI': {'defaultMode': 420, 'items': [{'resourceFieldRef': {'divisor': Q}}]}},
                 {'projected': {'sources': [{'downwardAPI': {'items': [{'resourceFieldRef': {'divisor': Q}}]}}]}},
                 {'ephemeral': {'volumeClaimTemplate': {'spec': {'resources': {'requests': {'storage': Q}}}}}}]}}}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            4           | 4
            0.5         | 0.5
            0.0001      | 0.0001
            17179869184 | 17179869184
            1.29e8      | 129000000
            '500m'      | 500m
            """)
    void aSetHasEveryQuantityAsTextAndOtherNumbersAsTheyWere(String written, String text) {
        JsonNode template = json("{'spec':" + SERVER.replace("Q", written) + "}");
        JsonNode asWritten = template.deepCopy();
        var rollout = new FleetRollout();
        rollout.setMetadata(new ObjectMetaBuilder().withName("game").build());

        JsonNode server = Manifests.set(rollout, "a", "r", new SetRequests.ReleasedTemplate(template, ""), 1)
                .at("/spec/template/spec");

        JsonNode expected = json(SERVER.replace("Q", "'" + text + "'"));
        assertThat(server.at("/template/spec")).isEqualTo(expected.at("/template/spec"));
        assertThat(server.path("counters")).isEqualTo(expected.path("counters"));
        assertThat(template).as("what the revision is the hash of").isEqualTo(asWritten);
    }
}
