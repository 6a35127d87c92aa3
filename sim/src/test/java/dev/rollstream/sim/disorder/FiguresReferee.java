package dev.rollstream.sim.disorder;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.AuditedRelease;
import dev.rollstream.audit.Briefing;
import dev.rollstream.audit.StateAt;
import dev.rollstream.audit.Window;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.disorder.Stays.Stay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Holds what {@code status} and {@code audit} say against what the model's servers did.
 *
 * <p>A view lags, and under faults it can have any of the changes since the time that it vouches for. So each count must
 * lie between the servers that were in a stage throughout that time, and those that were in it at any moment.
 */
final class FiguresReferee {
    private static final Map<SimStage, ToIntFunction<RevisionStatus>> COUNTS = Map.of(
            SimStage.READY,
            RevisionStatus::getReady,
            SimStage.RESERVED,
            RevisionStatus::getReserved,
            SimStage.ALLOCATED,
            RevisionStatus::getAllocated);

    private final Simulation simulation;
    private final Truth truth;
    private final List<JournalEntry> journal = new ArrayList<>();

    FiguresReferee(Simulation simulation) {
        this.simulation = simulation;
        this.truth = simulation.referee().truth();
        simulation.referee().onEntry(journal::add);
        simulation.referee().onSightedState(this::published);
    }

    /** Reads the whole journal as {@code audit} does. It must end with the figures of the status. */
    Audit.Ending audit() {
        var audit = new Audit(Window.ALWAYS, Audit.Depth.DIGEST, event -> {});
        journal.forEach(audit::accept);
        Audit.Ending ending = audit.finish();
        simulation.published().filter(state -> !state.getDeleting()).ifPresent(state -> {
            AuditedRelease row = ending.releases().get(ending.releases().size() - 1);
            FleetStatus fleet = state.getFleet();
            expect(
                    row.lowestReady() == fleet.getLowestReady()
                            && row.readyAtStart() == fleet.getReadyAtStart()
                            && Objects.equals(ending.deaths(), fleet.getDeaths()),
                    "the audit ends with " + row + " and " + ending.deaths() + ", and the status is " + fleet);
        });
        return ending;
    }

    /** What {@code status --at} shows for this moment. */
    Optional<RolloutState> stateAt(Instant moment) {
        var search = new StateAt(moment);
        journal.stream().takeWhile(search::accept).forEach(entry -> {});
        return search.finding() instanceof StateAt.Found found ? Optional.of(found.state()) : Optional.empty();
    }

    private void published(RolloutState state, Horizon.Sight sight) {
        FleetStatus fleet = state.getFleet();
        for (RevisionStatus row : fleet.getRevisions()) {
            COUNTS.forEach((stage, figure) -> checkCount(state, row, stage, figure.applyAsInt(row), sight.asOf()));
            expect(
                    row.getSetReplicas() == null || row.getImages().equals(List.of(row.getRevision())),
                    "no image is named in " + row);
        }
        DeathCounts deaths = fleet.getDeaths();
        if (deaths != null) {
            long endedMatches = Truth.count(
                    truth.stays().ended(0), stay -> stay.stage() == SimStage.ALLOCATED && truth.hasCrashed(stay));
            expect(
                    deaths.getCrashedMatches() <= endedMatches,
                    endedMatches + " matches crashed, and the status has " + deaths);
        }
        Briefing briefing = Briefing.of(state, state.getUpdatedAt());
        expect(state.getFresh() || briefing.players().startsWith("Not known"), "a stale view gives " + briefing);
    }

    private void checkCount(RolloutState state, RevisionStatus row, SimStage stage, int figure, long asOf) {
        Predicate<Stay> counted =
                stay -> stay.stage() == stage && stay.revision().equals(row.getRevision());
        int fewest = Truth.count(truth.stays().throughout(asOf), counted);
        int most = Truth.count(truth.stays().atAnyTime(asOf), counted);
        expect(
                fewest <= figure && figure <= most,
                fewest + " to " + most + " were " + stage + ", and the status has " + row + ": " + state.getMessage());
    }

    private static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new Violation(Violation.Invariant.FIGURES_ARE_TRUE, otherwise);
        }
    }
}
