package dev.rollstream.core.fleet.view;

import dev.rollstream.core.rollout.Fact;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sum of a rollout's objects. It grows with the number of revisions and sets, never with the number of servers.
 *
 * @param spec null when the resource is gone
 * @param sets sorted by name
 * @param revisions by id, sorted
 */
@RecordBuilder
public record FleetView(
        @Nullable FleetSpec spec,
        List<ServerSet> sets,
        Map<String, Revision> revisions,
        int nodesNotReady,
        Signals signals,
        UnpairedEnds unpaired,
        @Nullable PrePullSurvey prePullSurvey,
        @Nullable LeaderSurvey leaderSurvey,
        @Nullable Deaths deaths,
        @Nullable ClosedJoins closedJoins)
        implements FleetViewBuilder.With {
    public static final FleetView EMPTY =
            new FleetView(null, List.of(), Map.of(), 0, Signals.NONE, UnpairedEnds.NONE, null, null, null, null);

    /** The view after one object has appeared, changed or gone. */
    public FleetView replacing(@Nullable Fact before, @Nullable Fact after, ServerHistory.Moment at) {
        if (after instanceof Signal answer) {
            List<Check> checks = spec == null ? List.of() : spec.rules().checks();
            Signals wanted = spec == null || spec.problem() != null ? signals : signals.keeping(spec::asks);
            return withSignals(wanted.noting(answer, checks));
        } else if (after instanceof PrePullSurvey survey) {
            return withPrePullSurvey(survey);
        } else if (after instanceof LeaderSurvey survey) {
            return withLeaderSurvey(survey);
        } else if (before instanceof Signal || before instanceof PrePullSurvey) {
            return this;
        }
        // Nearly every event is one of these two, which need only one copy of the view.
        if (before instanceof Server was
                && after instanceof Server is
                && was.revision().equals(is.revision())) {
            Revision moved = revision(is.revision()).minus(was).plus(is);
            if (oldClients() != null && is.wasAllocatedAfter(was)) {
                moved = moved.withLastAllocationAt(Math.max(moved.lastAllocationAt(), at.at()));
            }
            return with(was.stage() == is.stage() ? moved : moved.noting(was, is, at));
        } else if (before instanceof Pod was
                && after instanceof Pod is
                && was.revision().equals(is.revision())) {
            return with(revision(is.revision()).plus(is, 1, at.at()).plus(was, -1, at.at()));
        }
        FleetView next = before == null ? this : minus(before, at.at());
        next = after == null ? next : next.plus(after, at.at());
        if (before instanceof Server was && after instanceof Server is && was.stage() != is.stage()) {
            next = next.with(next.revision(is.revision()).noting(was, is, at));
        } else if (before == null && after instanceof FleetSpec first) {
            // Without a status it is a new resource, and the deaths are those of an earlier one of its name.
            next = first.recorded() == null ? next.withDeaths(null) : next.recalling(first.recorded());
        }
        return next;
    }

    public Revision revision(String id) {
        Revision known = revisions.get(id);
        return known == null ? Revision.unseen(id) : known;
    }

    /** As much as is known. A revision that an undo has just named has no set yet, and only the history has its images. */
    public TemplateOutline outlineOf(String id, StableHistory history) {
        Revision revision = revision(id);
        TemplateOutline outline = revision.outline();
        return outline != null
                ? outline
                : new TemplateOutline(
                        revision.images().isEmpty() ? history.imagesOf(id, this) : revision.images(), null, Map.of());
    }

    /** Empty unless the spec has oldClients, and the revision's template has been seen to have that label. */
    public String protocolOf(@Nullable String revision) {
        OldClients rules = oldClients();
        return rules == null || revision == null
                ? ""
                : revision(revision).labels().getOrDefault(rules.label(), "");
    }

    /** Whether the clients of the stable revision cannot play on the target. */
    public boolean protocolsDiffer(@Nullable String stable, String target) {
        return !protocolOf(stable).isEmpty() && !protocolOf(stable).equals(protocolOf(target));
    }

    public int ready() {
        int ready = 0;
        for (Revision revision : revisions.values()) {
            for (Counts counts : revision.servers().values()) {
                ready += counts.ready();
            }
        }
        return ready;
    }

    /** False for a game whose idle servers wait in Reserved, as some do that register with a matchmaker. */
    public boolean serversGetReady() {
        String stable =
                spec == null || spec.recorded() == null ? null : spec.recorded().stable();
        return (stable != null && !revision(stable).history().everReservedAtBoot())
                || revisions.values().stream()
                        .anyMatch(revision -> revision.history().everReady());
    }

    /** Notes that a server has turned Unhealthy or Error, whatever the cause. */
    public FleetView notingAnyFailure(@Nullable Fact before, @Nullable Fact after, long at) {
        return before instanceof Server was
                        && was.isLive()
                        && after instanceof Server is
                        && is.stage() == ServerStage.FAILED
                ? with(revision(was.revision()).notingFailure(was.use(), at))
                : this;
    }

    /** Notes that a set has been told to shrink to this size. */
    public FleetView shrinking(String setUid, int replicas, long now) {
        return sets.stream()
                .filter(set -> set.uid().equals(setUid))
                .findFirst()
                .map(set -> withStatistics(
                        set.revision(),
                        statistics ->
                                statistics.withScaleDown(statistics.scaleDown().shedding(set, replicas, now))))
                .orElse(this);
    }

    /** Forgets the revisions that have no object left and are not {@code wanted}. */
    public FleetView keeping(Predicate<String> wanted) {
        Map<String, Revision> kept = new TreeMap<>(revisions);
        kept.values()
                .removeIf(revision -> revision.isEmpty()
                        && !wanted.test(revision.id())
                        && sets.stream().noneMatch(set -> set.revision().equals(revision.id())));
        return kept.size() == revisions.size() ? this : withRevisions(kept);
    }

    private FleetView plus(Fact fact, long at) {
        if (fact instanceof Server server) {
            return with(revision(server.revision()).plus(server));
        } else if (fact instanceof Pod pod) {
            return with(revision(pod.revision()).plus(pod, 1, at));
        } else if (fact instanceof ServerSet set) {
            List<ServerSet> next = Stream.concat(sets.stream(), Stream.of(set))
                    .sorted(Comparator.comparing(ServerSet::name).thenComparing(ServerSet::uid))
                    .toList();
            return withSets(next)
                    .with(revision(set.revision()).labelled(set.labels()).outlinedBy(set));
        } else if (fact instanceof FleetSpec next) {
            FleetView view = withSpec(next)
                    .with(revision(next.revision()).withImages(next.images()).outlinedBy(next));
            OldClients rules = next.rules().oldClients();
            view = rules == null ? view : view.knowing(next.revision(), rules.protocol());
            // The stable revision can be fallen back on even when nothing of it is left but its name in the status.
            String stable = next.recorded() == null ? null : next.recorded().stable();
            return stable == null ? view : view.with(view.revision(stable));
        }
        return counting((NodeHealth) fact, 1);
    }

    private FleetView minus(Fact fact, long at) {
        if (fact instanceof Server server) {
            return with(revision(server.revision()).minus(server));
        } else if (fact instanceof Pod pod) {
            return with(revision(pod.revision()).plus(pod, -1, at));
        } else if (fact instanceof ServerSet set) {
            List<ServerSet> others = sets.stream()
                    .filter(other -> !other.uid().equals(set.uid()))
                    .toList();
            return withSets(others);
        } else if (fact instanceof FleetSpec) {
            return withSpec(null);
        }
        return counting((NodeHealth) fact, -1);
    }

    /** A resource that has a status when it is first seen is older than the data in Kafka. */
    private FleetView recalling(FleetSpec.Recorded recorded) {
        ReleaseReport release = recorded.release();
        if (release == null) {
            return this;
        }
        FleetView view = this;
        for (KeptProtocol kept : release.kept()) {
            view = view.knowing(kept.revision(), kept.protocol());
        }
        Evidence evidence = release.evidence();
        return evidence == null
                ? view
                : view.recalling(recorded.target(), evidence.target()).recalling(recorded.stable(), evidence.stable());
    }

    private FleetView knowing(String revision, String protocol) {
        OldClients rules = oldClients();
        return rules == null || protocol.isEmpty() || !protocolOf(revision).isEmpty()
                ? this
                : with(revision(revision).labelled(Map.of(rules.label(), protocol)));
    }

    private @Nullable OldClients oldClients() {
        return spec == null ? null : spec.rules().oldClients();
    }

    private FleetView recalling(@Nullable String revision, @Nullable Ends ends) {
        return revision == null || ends == null
                ? this
                : withStatistics(revision, statistics -> statistics.recalling(ends));
    }

    FleetView withStatistics(String id, UnaryOperator<EndStatistics> change) {
        Revision revision = revision(id);
        return with(revision.withStatistics(change.apply(revision.statistics())));
    }

    private FleetView counting(NodeHealth node, int times) {
        return node.ready() ? this : withNodesNotReady(nodesNotReady + times);
    }

    FleetView with(Revision revision) {
        if (revisions.size() == 1 && revisions.containsKey(revision.id())) {
            return withRevisions(Map.of(revision.id(), revision));
        }
        Map<String, Revision> next = new TreeMap<>(revisions);
        next.put(revision.id(), revision);
        return withRevisions(next);
    }
}
