package dev.rollstream.orchestrator.wire;

import static dev.rollstream.orchestrator.wire.AvroMapper.TO_AVRO;
import static dev.rollstream.orchestrator.wire.CoreMapper.TO_CORE;

import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.node.run.GroupFigures;
import dev.rollstream.core.rollout.Explanation;
import dev.rollstream.core.rollout.Published;
import dev.rollstream.core.rollout.RolloutStatus;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;

/** What goes to rollout-state, and into a resource's status. */
public final class States {
    private States() {}

    public static RolloutState toAvro(RolloutKey key, Published<?> published) {
        RolloutStatus<?> status = published.status();
        return new RolloutState(
                key.cluster(),
                key.kind(),
                key.namespace(),
                key.name(),
                status.uid(),
                Instant.ofEpochMilli(published.at()),
                status.generation(),
                TO_AVRO.phase(status.explanation().phase()),
                status.explanation().message(),
                status.fresh(),
                status.deleting(),
                status.figures() instanceof FleetFigures figures ? fleet(figures) : null,
                status.figures() instanceof GroupFigures figures ? TO_AVRO.figures(figures) : null);
    }

    static Published<FleetFigures> fromAvro(RolloutState state) {
        FleetStatus fleet = Objects.requireNonNull(state.getFleet(), "a fleet's state has no fleet status");
        return published(state, TO_CORE.figures(fleet));
    }

    static <F extends RolloutStatus.Figures<F>> Published<F> published(RolloutState state, F figures) {
        return new Published<>(
                state.getUpdatedAt().toEpochMilli(),
                new RolloutStatus<>(
                        state.getUid(),
                        state.getObservedGeneration(),
                        new Explanation(TO_CORE.phase(state.getPhase()), state.getMessage()),
                        state.getFresh(),
                        state.getDeleting(),
                        figures));
    }

    private static FleetStatus fleet(FleetFigures figures) {
        List<FleetFigures.Row> rows = figures.revisions();
        FleetStatus fleet = TO_AVRO.withoutTotals(figures);
        fleet.setReplicas(sum(rows, row -> row.booting() + row.ready() + row.reserved() + row.allocated()));
        fleet.setReadyReplicas(sum(rows, FleetFigures.Row::ready));
        fleet.setReservedReplicas(sum(rows, FleetFigures.Row::reserved));
        fleet.setAllocatedReplicas(sum(rows, FleetFigures.Row::allocated));
        return fleet;
    }

    private static int sum(List<FleetFigures.Row> rows, ToIntFunction<FleetFigures.Row> figure) {
        int sum = 0;
        for (FleetFigures.Row row : rows) {
            sum += figure.applyAsInt(row);
        }
        return sum;
    }
}
