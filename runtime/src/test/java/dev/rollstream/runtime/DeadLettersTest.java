package dev.rollstream.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class DeadLettersTest {
    @Test
    void cutsAHugeValueAndCauseSoThatTheLetterFitsInARecord() {
        var letters = new DeadLetters("actuator", new SimpleMeterRegistry());

        var letter = letters.of("rollout-commands", 2, 40, new byte[2_000_000], "x".repeat(5000));

        assertThat(letter.getValue().remaining()).isEqualTo(256 * 1024);
        assertThat(letter.getCause()).hasSize(2000);
        assertThat(letter)
                .extracting("service", "topic", "partition", "offset")
                .containsExactly("actuator", "rollout-commands", 2, 40L);
    }
}
