package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.status.States;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeptMetersTest {

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final StateMeters meters = new StateMeters(registry);

    @Test
    void servesAKeptProtocolUntilItIsClosed() {
        RolloutState state = States.ofPatchDay("eu", "game");
        KeptStatus kept = state.getFleet().getRelease().getKept().get(0);
        meters.show(States.byKey(state));

        assertThat(List.of(value("servers", "state", "ready"), value("servers", "state", "in_play"), value("buffer")))
                .containsExactly(3L, 11L, 9L);
        assertThat(value("last.allocation.timestamp.seconds"))
                .isEqualTo(kept.getLastAllocationAt().getEpochSecond());
        assertThat(value("close.timestamp.seconds"))
                .isEqualTo(kept.getClosesAt().getEpochSecond());

        RolloutState closed = States.ofPatchDay("eu", "game");
        closed.getFleet().getRelease().getKept().get(0).setClosedBecause("ordered by ana");
        meters.show(States.byKey(closed));
        assertThat(registry.scrape()).doesNotContain("kept");
    }

    private long value(String name, String... labels) {
        return (long) registry.get("rollstream.rollout.kept." + name)
                .tag("protocol", "7")
                .tags(labels)
                .gauge()
                .value();
    }
}
