package dev.rollstream.dashboard;

import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** What hurts a FleetRollout's players, whether or not a release is under way. */
final class TroubleMeters {
    private static final Metric MATCH_CRASHES = new Metric(
            "rollstream.rollout.match.crashes", "The matches that were seen to crash, on all revisions together", true);
    private static final Metric CRASHING = new Metric(
            "rollstream.rollout.crashing", "1 while the revision that serves players crashes many of its matches");

    private TroubleMeters() {}

    static void measure(Tags rollout, FleetStatus fleet, Map<Series, Number> values) {
        DeathCounts deaths = fleet.getDeaths();
        values.put(MATCH_CRASHES.of(rollout), deaths == null ? 0 : deaths.getCrashedMatches());
        values.put(CRASHING.of(rollout), fleet.getCrashing() == null ? 0 : 1);
    }
}
