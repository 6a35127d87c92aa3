package dev.rollstream.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.schemas.RolloutKey;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GaugesTest {
    private static final Metric SERVERS = new Metric("servers", "The servers");
    private static final RolloutKey BUSY = RolloutKey.fleet("default", "games", "busy");
    private static final RolloutKey QUIET = RolloutKey.fleet("default", "games", "quiet");

    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final List<RolloutKey> measured = new ArrayList<>();
    private final Gauges<Integer> gauges = new Gauges<>(registry, (key, servers) -> {
        measured.add(key);
        return Map.of(SERVERS.of(Tags.of("name", key.name())), servers);
    });

    @Test
    void measuresOnlyTheRolloutThatHasChanged() {
        gauges.show(Map.of(BUSY, 1, QUIET, 7));
        measured.clear();

        gauges.show(Map.of(BUSY, 2, QUIET, 7));

        assertThat(measured).containsExactly(BUSY);
        assertThat(served()).isEqualTo(Map.of("busy", 2.0, "quiet", 7.0));
    }

    @Test
    void aRolloutThatHasGoneHasNoSeriesUntilItIsBack() {
        gauges.show(Map.of(BUSY, 1, QUIET, 7));

        gauges.show(Map.of(BUSY, 1));
        assertThat(served()).containsOnlyKeys("busy");

        gauges.show(Map.of(BUSY, 1, QUIET, 7));
        assertThat(served()).containsEntry("quiet", 7.0);
    }

    private Map<String, Double> served() {
        return registry.find("servers").gauges().stream()
                .collect(Collectors.toMap(gauge -> gauge.getId().getTag("name"), gauge -> gauge.value()));
    }
}
