package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.Test;

class TroubleMetersTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final StateMeters meters = new StateMeters(registry);

    @Test
    void theCounterStartsAtZeroSoThatTheFirstCrashIsAnIncrease() {
        meters.show(States.byKey(States.of("eu", "game")));
        assertThat(registry.scrape())
                .contains("# TYPE rollstream_rollout_match_crashes_total counter")
                .containsPattern("rollstream_rollout_match_crashes_total.* 0.0")
                .containsPattern("rollstream_rollout_crashing.* 0.0");

        meters.show(States.byKey(States.ofCrashes("eu", "game")));

        assertThat(registry.scrape())
                .containsPattern("rollstream_rollout_match_crashes_total.* 14.0")
                .containsPattern("rollstream_rollout_crashing.* 1.0");
    }
}
