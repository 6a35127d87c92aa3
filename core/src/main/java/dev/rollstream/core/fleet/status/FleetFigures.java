package dev.rollstream.core.fleet.status;

import dev.rollstream.core.autoscale.Occupancy;
import dev.rollstream.core.fleet.census.Census;
import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Budget;
import dev.rollstream.core.fleet.plan.IdleGoal;
import dev.rollstream.core.fleet.plan.ReleaseProgress;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.release.ReleaseEvaluation;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.Deaths;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.StableHistory;
import dev.rollstream.core.fleet.view.TemplateOutline;
import dev.rollstream.core.rollout.OverdueMatches;
import dev.rollstream.core.rollout.RolloutStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The counts and the budget in a fleet's status.
 *
 * @param servingSet the set that replaces the servers that players take
 */
public record FleetFigures(
        String target,
        @Nullable String stable,
        @Nullable String servingSet,
        int desired,
        int spare,
        int surge,
        int floor,
        ReleaseProgress.Start start,
        int lowestReady,
        List<Row> revisions,
        @Nullable ReleaseReport release,
        @Nullable String autoscalerProblem,
        int overdue,
        List<OverdueMatches.Match> overdueMatches,
        @Nullable TemplateChange change,
        @Nullable Deaths deaths,
        Troubles troubles,
        boolean hasFreeSlots)
        implements RolloutStatus.Figures<FleetFigures> {
    /** One revision's servers. */
    public record Row(
            String revision,
            List<String> images,
            int booting,
            int ready,
            int reserved,
            int allocated,
            int leaving,
            @Nullable Integer setReplicas,
            @Nullable String changeCause,
            boolean lacksRoom,
            @Nullable String waitingReason) {
        public static Row of(
                Revision revision,
                TemplateOutline outline,
                Counts servers,
                @Nullable Integer setReplicas,
                boolean lacksRoom) {
            return new Row(
                    revision.id(),
                    outline.images(),
                    servers.booting(),
                    servers.ready(),
                    servers.reserved(),
                    servers.allocated(),
                    servers.leaving(),
                    setReplicas,
                    outline.changeCause(),
                    lacksRoom,
                    revision.pods().commonestWait().orElse(null));
        }
    }

    @Override
    public boolean hasHeadlineOf(FleetFigures other) {
        return target.equals(other.target)
                && Objects.equals(stable, other.stable)
                && Objects.equals(servingSet, other.servingSet)
                && (release == null || other.release == null || release.hasHeadlineOf(other.release));
    }

    public static FleetFigures rolling(
            ReleaseEvaluation evaluation, IdleGoal goal, FleetView view, OverdueMatches overdue, Troubles troubles) {
        Situation situation = evaluation.situation();
        ReleaseProgress progress = situation.progress();
        Budget budget = situation.budget();
        ServerSet serving = situation
                .oldStable()
                .filter(stable -> goal.stableServes())
                .map(RevisionServers::open)
                .orElse(situation.target().open());
        return new FleetFigures(
                progress.target(),
                progress.stable(),
                serving == null ? null : serving.name(),
                situation.desired(),
                budget.spare(),
                budget.surge(),
                budget.floor(),
                progress.start(),
                progress.lowestReady(),
                rows(situation.census().whole(), view, evaluation.report()),
                evaluation.report(),
                situation.demand().problem(),
                overdue.count(),
                overdue.named(),
                TemplateChange.of(view, evaluation),
                view.deaths(),
                troubles,
                hasFreeSlots(view));
    }

    /** For a rollout that asks for nothing: it is deleted, or its spec cannot be used. {@code release} is as it was last reported. */
    public static FleetFigures atRest(
            Census census,
            @Nullable ReleaseProgress progress,
            @Nullable ReleaseReport release,
            FleetView view,
            OverdueMatches overdue) {
        FleetSpec spec = view.spec();

        return new FleetFigures(
                census.target().revision(),
                progress == null ? null : progress.stable(),
                null,
                spec == null || spec.deleting() ? 0 : lastDesired(spec),
                0,
                0,
                0,
                progress == null ? new ReleaseProgress.Start(0, 0, 0) : progress.start(),
                progress == null ? 0 : progress.lowestReady(),
                rows(census, view, release),
                release,
                null,
                overdue.count(),
                overdue.named(),
                null,
                view.deaths(),
                new Troubles(null, null, null, spec == null || spec.deleting() ? null : spec.problem()),
                hasFreeSlots(view));
    }

    /** Once a broken spec is mended, an autoscaler that has no answer keeps this count. */
    private static int lastDesired(FleetSpec spec) {
        FleetSpec.Recorded recorded = spec.recorded();
        Integer desired = recorded == null ? null : recorded.desired();
        return desired == null ? spec.sizing().replicas() : desired;
    }

    private static boolean hasFreeSlots(FleetView view) {
        for (Revision revision : view.revisions().values()) {
            for (Occupancy slots : revision.slots().values()) {
                if (slots.open().free() > 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<Row> rows(Census census, FleetView view, @Nullable ReleaseReport release) {
        StableHistory history = release == null ? StableHistory.EMPTY : release.stableHistory();
        List<Row> rows = new ArrayList<>();
        for (RevisionServers servers : census.revisions()) {
            Counts all = view.revision(servers.revision()).all();
            ServerSet open = servers.open();
            if (rows.isEmpty() || open != null || !all.equals(Counts.NONE)) {
                rows.add(Row.of(
                        view.revision(servers.revision()),
                        view.outlineOf(servers.revision(), history),
                        all,
                        open == null ? null : open.replicas(),
                        servers.lacksRoom()));
            }
        }
        return rows;
    }
}
