package dev.rollstream.orchestrator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.orchestrator.view.View;
import org.junit.jupiter.api.Test;

class PaceTest {
    @Test
    void anUnmeasuredBootTimeEarnsPatienceButNoCreditForTakenServers() {
        Pace pace = Pace.of(View.EMPTY, "r");

        assertThat(pace.patienceMillis()).isEqualTo(120_000);
        assertThat(pace.refillMillis()).isEqualTo(1_000);
    }
}
