package dev.rollstream.dashboard;

import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.avro.KeptStatus;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.Optional;

/** The protocols that are kept open for old clients. A closed one has no series. */
final class KeptMeters {

    private static final Metric SERVERS =
            new Metric("rollstream.rollout.kept.servers", "A kept protocol's servers, by the states ready and in_play");
    private static final Metric BUFFER =
            new Metric("rollstream.rollout.kept.buffer", "The idle servers that a kept protocol should have");
    private static final Metric LAST_ALLOCATION = new Metric(
            "rollstream.rollout.kept.last.allocation.timestamp.seconds",
            "When a player last took or joined a kept protocol's server. Absent until one has");
    private static final Metric CLOSES = new Metric(
            "rollstream.rollout.kept.close.timestamp.seconds", "When a kept protocol closes if no player comes");

    private KeptMeters() {}

    static void measure(Tags rollout, KeptStatus kept, Map<Series, Number> values) {
        if (kept.getClosedBecause() != null) {
            return;
        }
        Tags labels = rollout.and("protocol", kept.getProtocol(), "revision", kept.getRevision());
        values.put(SERVERS.of(labels.and("state", "ready")), kept.getReady());
        values.put(SERVERS.of(labels.and("state", "in_play")), kept.getInPlay());
        values.put(BUFFER.of(labels), kept.getBuffer());
        values.put(CLOSES.of(labels), kept.getClosesAt().getEpochSecond());
        Optional.ofNullable(kept.getLastAllocationAt())
                .ifPresent(at -> values.put(LAST_ALLOCATION.of(labels), at.getEpochSecond()));
    }
}
