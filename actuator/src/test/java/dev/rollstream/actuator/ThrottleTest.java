package dev.rollstream.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    @Test
    void letsABurstThroughAndThenOneEveryTenSeconds() {
        Throttle<String> throttle = new Throttle<>();

        assertThat(IntStream.range(0, 21).filter(second -> throttle.allows("one", Instant.ofEpochSecond(second))))
                .containsExactly(0, 1, 2, 3, 4, 10, 20);
        assertThat(throttle.allows("other", Instant.ofEpochSecond(21))).isTrue();
    }
}
