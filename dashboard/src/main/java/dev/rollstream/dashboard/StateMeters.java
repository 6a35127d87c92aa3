package dev.rollstream.dashboard;

import dev.rollstream.runtime.Gauges;
import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /** All that these gauges take from a state. It changes far less often than the counts do. */
    private record Standing(
            RolloutKey key,
            Phase phase,
            boolean fresh,
            @Nullable Integer outdated,
            int overdue) {
        static Standing of(RolloutState state) {
            NodeStatus nodes = state.getNodes();
            FleetStatus fleet = state.getFleet();
            return new Standing(
                    keyOf(state),
                    state.getPhase(),
                    state.getFresh(),
                    nodes == null ? null : Integer.valueOf(nodes.getOutdated()),
                    (fleet == null ? 0 : fleet.getOverdue()) + (nodes == null ? 0 : nodes.getOverdue()));
        }
    }

    private final Gauges gauges;
    private final EvidenceMeters evidence;
    private final KeptMeters kept;
    private final PrePullMeters prePull;
    private final TroubleMeters troubles;
    private volatile List<Standing> shown = List.of();

    StateMeters(MeterRegistry meters) {
        gauges = new Gauges(meters);
        evidence = new EvidenceMeters(meters);
        kept = new KeptMeters(meters);
        prePull = new PrePullMeters(meters);
        troubles = new TroubleMeters(meters);
    }

    void show(List<RolloutState> states) {
        List<Standing> standings = states.stream().map(Standing::of).toList();
        if (!standings.equals(shown)) {
            Map<Series, Integer> values = new HashMap<>();
            standings.forEach(standing -> measure(standing, values));
            gauges.show(values);
            shown = standings;
        }
        evidence.show(states);
        kept.show(states);
        prePull.show(states);
        troubles.show(states);
    }

    static RolloutKey keyOf(RolloutState state) {
        return new RolloutKey(state.getCluster(), state.getKind(), state.getNamespace(), state.getName());
    }

    static Tags labelsOf(RolloutKey key) {
        // A label named "cluster" would hide the one that many a Prometheus adds to all its series.
        return Tags.of("cluster_name", key.cluster(), "kind", key.kind())
                .and("namespace", key.namespace(), "name", key.name());
    }

    private static void measure(Standing standing, Map<Series, Integer> values) {
        Tags rollout = labelsOf(standing.key());
        for (Phase phase : EnumSet.complementOf(EnumSet.of(Phase.Unknown))) {
            values.put(PHASE.of(rollout.and("phase", phase.name())), phase == standing.phase() ? 1 : 0);
        }
        values.put(FRESH.of(rollout), standing.fresh() ? 1 : 0);
        if (!standing.key().isNativeFleet()) {
            values.put(OVERDUE.of(rollout), standing.overdue());
        }
        if (standing.outdated() != null) {
            values.put(OUTDATED.of(rollout), standing.outdated());
        }
    }
}
