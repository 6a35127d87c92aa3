package dev.rollstream.orchestrator.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
    @ParameterizedTest
    @CsvSource({"0, 10", "6, 11", "94, 99", "200, 100"})
    void aBufferIsAddedToTheAllocatedServersWithinTheLimits(int allocated, int desired) {
        assertThat(new Sizing.Buffer(Amount.count(5), 10, 100).desired(allocated))
                .isEqualTo(desired);
    }

    @ParameterizedTest
    @CsvSource({"30, 0, 1", "30, 7, 10", "30, 8, 12", "99, 1000000, 1000000"})
    void aPercentBufferIsOfTheResultingFleet(int percent, int allocated, int desired) {
        assertThat(new Sizing.Buffer(Amount.percent(percent), 1, 1_000_000).desired(allocated))
                .isEqualTo(desired);
    }
}
