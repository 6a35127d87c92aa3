package dev.rollstream.dashboard;

import dev.rollstream.audit.RevisionEnds;
import dev.rollstream.runtime.Gauges;
import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The metrics of every kind of rollout. Those of a fleet's servers are the actuator's, which needs no Kafka for them. */
final class StateMeters {
    private static final Metric PHASE =
            new Metric("rollstream.rollout.phase", "1 for the phase that a rollout is in, and 0 for the others");
    private static final Metric FRESH =
            new Metric("rollstream.rollout.fresh", "0 while events from the cluster are late");
    private static final Metric OUTDATED =
            new Metric("rollstream.rollout.outdated.instances", "The instances that a NodeRollout has yet to replace");
    private static final Metric OVERDUE =
            new Metric("rollstream.rollout.overdue.matches", "The servers that are still held after their close-by");

    private final Gauges<RolloutState> gauges;

    StateMeters(MeterRegistry meters) {
        gauges = new Gauges<>(meters, StateMeters::measure);
    }

    void show(Map<RolloutKey, RolloutState> states) {
        gauges.show(states);
    }

    void show(StateReader.Change change) {
        change.state().ifPresentOrElse(state -> gauges.show(change.key(), state), () -> gauges.withdraw(change.key()));
    }

    private static Map<Series, Number> measure(RolloutKey key, RolloutState state) {
        Map<Series, Number> values = new HashMap<>();
        // A label named "cluster" would hide the one that many a Prometheus adds to all its series.
        Tags rollout = Tags.of("cluster_name", key.cluster(), "kind", key.kind())
                .and("namespace", key.namespace(), "name", key.name());
        for (Phase phase : EnumSet.complementOf(EnumSet.of(Phase.Unknown))) {
            values.put(PHASE.of(rollout.and("phase", phase.name())), phase == state.getPhase() ? 1 : 0);
        }
        values.put(FRESH.of(rollout), state.getFresh() ? 1 : 0);
        NodeStatus nodes = state.getNodes();
        FleetStatus fleet = state.getFleet();
        if (!key.isNativeFleet()) {
            values.put(
                    OVERDUE.of(rollout),
                    (fleet == null ? 0 : fleet.getOverdue()) + (nodes == null ? 0 : nodes.getOverdue()));
        }
        if (nodes != null) {
            values.put(OUTDATED.of(rollout), nodes.getOutdated());
        }
        if (fleet != null) {
            measureReleases(rollout, fleet, values);
            if (key.isFleet()) {
                TroubleMeters.measure(rollout, fleet, values);
            }
        }
        return values;
    }

    private static void measureReleases(Tags rollout, FleetStatus fleet, Map<Series, Number> values) {
        RevisionEnds.of(fleet).forEach(record -> EvidenceMeters.measure(rollout, record, values));
        ReleaseStatus release = fleet.getRelease();
        if (release != null) {
            release.getKept().forEach(kept -> KeptMeters.measure(rollout, kept, values));
            Optional.ofNullable(release.getPrePull()).ifPresent(fetch -> PrePullMeters.measure(rollout, fetch, values));
        }
    }
}
