package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.Test;

class PrePullMetersTest {
    @Test
    void servesAFetchsNodesAndPhaseForAsLongAsTheReleaseHasOne() {
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        var meters = new StateMeters(registry);

        meters.show(States.byKey(States.ofFetch("eu", "game")));
        assertThat(registry.scrape())
                .containsPattern("rollstream_prepull_nodes.*state=.counted.. 200.0")
                .containsPattern("rollstream_prepull_nodes.*state=.fetched.. 120.0")
                .containsPattern("rollstream_prepull_phase.*phase=.Fetching.. 1.0");

        meters.show(States.byKey(States.ofCanary("eu", "game")));
        assertThat(registry.scrape()).doesNotContain("rollstream_prepull");
    }
}
