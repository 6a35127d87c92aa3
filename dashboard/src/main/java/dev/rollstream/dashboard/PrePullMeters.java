package dev.rollstream.dashboard;

import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import io.micrometer.core.instrument.Tags;
import java.util.EnumSet;
import java.util.Map;

/** The metrics of the fetch before a trial, for the releases that have one. */
final class PrePullMeters {
    private static final Metric PHASE = new Metric(
            "rollstream.prepull.phase",
            "1 for the phase that the fetch of a release's images is in, and 0 for the others");
    private static final Metric NODES = new Metric(
            "rollstream.prepull.nodes",
            "The nodes of that fetch, until its wait ended. A state is counted (all that it waits for), fetched, fetching or failing");

    private PrePullMeters() {}

    static void measure(Tags rollout, PrePullStatus fetch, Map<Series, Number> values) {
        for (PrePullPhase phase : EnumSet.complementOf(EnumSet.of(PrePullPhase.Unknown))) {
            values.put(PHASE.of(rollout.and("phase", phase.name())), phase == fetch.getPhase() ? 1 : 0);
        }
        values.put(NODES.of(rollout.and("state", "counted")), fetch.getNodes());
        values.put(NODES.of(rollout.and("state", "fetched")), fetch.getFetched());
        values.put(NODES.of(rollout.and("state", "fetching")), fetch.getFetching());
        values.put(NODES.of(rollout.and("state", "failing")), fetch.getFailing());
    }
}
