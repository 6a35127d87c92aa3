package dev.rollstream.dashboard;

import dev.rollstream.runtime.Gauges;
import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What hurts a FleetRollout's players, whether or not a release is under way. */
final class TroubleMeters {
    private static final Metric MATCH_CRASHES = new Metric(
            "rollstream.rollout.match.crashes", "The matches that were seen to crash, on all revisions together", true);
    private static final Metric CRASHING = new Metric(
            "rollstream.rollout.crashing", "1 while the revision that serves players crashes many of its matches");

    private final Gauges gauges;

    TroubleMeters(MeterRegistry meters) {
        gauges = new Gauges(meters);
    }

    void show(List<RolloutState> states) {
        Map<Series, Long> values = new HashMap<>();
        for (RolloutState state : states) {
            RolloutKey key = StateMeters.keyOf(state);
            FleetStatus fleet = state.getFleet();
            if (fleet != null && key.isFleet()) {
                Tags labels = StateMeters.labelsOf(key);
                DeathCounts deaths = fleet.getDeaths();
                values.put(MATCH_CRASHES.of(labels), deaths == null ? 0 : deaths.getCrashedMatches());
                values.put(CRASHING.of(labels), fleet.getCrashing() == null ? 0L : 1L);
            }
        }
        gauges.show(values);
    }
}
