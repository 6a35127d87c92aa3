package dev.rollstream.actuator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "admission webhook \"validations.agones.dev\" denied the request: spec.container: Invalid value: \"game\": Could not find a container",
                "[spec.ports[0].hostPort: Forbidden: not with Dynamic, spec.replicas: Invalid value: -1: too low]",
                "strict decoding error: unknown field \"spec.template.spec.template.spec.containers[0].resources.limitz\""
            })
    void keepsPathsCausesAndShortValues(String message) {
        assertThat(Redaction.of(message)).isEqualTo(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec.template: Invalid value: v1.Template{Env:[]v1.EnvVar{{Name:\"A}\", Value:\"31337\"}}}: the cause",
                "spec.template: Invalid value: {\"env\":[{\"value\":\"31337\"}]}: the cause",
                "spec.template: Invalid value: [\"--token\",\"31337\"]: the cause",
                "spec.template: Invalid value: \"{\\\"value\\\":\\\"31337\\\"}\": the cause",
                "spec.template: Invalid value: \"a long value that holds the number 31337 somewhere\": the cause",
                "spec.template.containers[0].env[1].value: Invalid value: \"31337\": the cause",
                "spec.template.containers[0].args[1]: Invalid value: 31337: the cause",
                "spec.template: cannot read map[token:31337 other:[a]]: the cause",
                "spec.template: error unmarshalling json: {\"spec\":{\"value\":\"31337\"}}: the cause"
            })
    void cutsOutWhatCouldBeASecret(String message) {
        assertThat(Redaction.of(message))
                .doesNotContain("31337")
                .startsWith("spec.template")
                .endsWith(": the cause");
    }

    @Test
    void cutsOutADumpThatNeverEnds() {
        assertThat(Redaction.of("bad object: {\"value\":\"31337")).isEqualTo("bad object: (omitted)");
    }

    @Test
    void cutsALongMessageShort() {
        assertThat(Redaction.of("word ".repeat(100_000))).hasSize(503).endsWith("...");
    }
}
