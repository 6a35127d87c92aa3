package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvidenceMetersTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final StateMeters meters = new StateMeters(registry);

    @Test
    void servesTheTargetsRecordBesideTheStableRevisions() {
        assertThat(served(States.ofCanary("eu", "game")))
                .hasSize(8)
                .contains(
                        ends("played", "bbbbbbbbbb", "target", 21),
                        ends("crashed", "bbbbbbbbbb", "target", 4),
                        ends("lost", "bbbbbbbbbb", "target", 2),
                        ends("played", "aaaaaaaaaa", "stable", 990))
                .anyMatch(line -> line.matches("rollstream_rollout_crashed_matches.*role=.target.. 3.0"));
    }

    @Test
    void aRollbackKeepsTheRejectedRecordAndTheStableOneGoesOn() {
        served(States.ofCanary("eu", "game"));

        assertThat(served(States.ofRollback("eu", "game")))
                .hasSize(8)
                .contains(ends("crashed", "bbbbbbbbbb", "rejected", 7), ends("played", "aaaaaaaaaa", "stable", 1200));
    }

    @Test
    void aStatusWithNoRecordHasNoSeries() {
        served(States.ofCanary("eu", "game"));

        assertThat(served(States.of("eu", "game"), States.ofNodes("eu", "nodes")))
                .isEmpty();
    }

    private static String ends(String end, String revision, String role, int count) {
        return "rollstream_rollout_server_ends{cluster_name='default',end='%s',kind='FleetRollout',name='game',namespace='eu',revision='%s',role='%s'} %s.0"
                .formatted(end, revision, role, count)
                .replace('\'', '"');
    }

    private List<String> served(RolloutState... states) {
        meters.show(States.byKey(states));
        return registry.scrape().lines().filter(line -> line.contains("role=")).toList();
    }
}
