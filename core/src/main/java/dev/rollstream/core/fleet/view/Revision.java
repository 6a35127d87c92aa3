package dev.rollstream.core.fleet.view;

import dev.rollstream.core.autoscale.Occupancy;
import dev.rollstream.core.autoscale.Slots;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything of one revision but its sets.
 *
 * @param servers counts by the uid of the owning set, sorted, with orphans under {@link #NO_SET}
 * @param slots the Counters and Lists of its Ready and held servers, sorted
 * @param labels those of its template that have been seen, sorted
 * @param lastAllocationAt when a player last took or joined one of its servers under oldClients, or 0
 * @param outline null until its template has been seen in a spec or a set
 */
@RecordBuilder
public record Revision(
        String id,
        List<String> images,
        Map<String, Counts> servers,
        PodCounts pods,
        ImageFetches fetches,
        ServerHistory history,
        EndStatistics statistics,
        Map<String, Occupancy> slots,
        NoticeCounts notices,
        Map<String, String> labels,
        long lastAllocationAt,
        @Nullable TemplateOutline outline)
        implements RevisionBuilder.With {
    public static final String NO_SET = "";

    public static Revision unseen(String id) {
        return new Revision(
                id,
                List.of(),
                Map.of(),
                PodCounts.NONE,
                ImageFetches.NONE,
                ServerHistory.NONE,
                EndStatistics.NONE,
                Map.of(),
                NoticeCounts.NONE,
                Map.of(),
                0,
                null);
    }

    public Counts all() {
        Counts all = Counts.NONE;
        for (Counts owned : servers.values()) {
            all = all.plus(owned);
        }
        return all;
    }

    public Outcomes outcomes() {
        return statistics.outcomes();
    }

    Revision plus(Server server) {
        return new Revision(
                id,
                images,
                counting(server, 1),
                pods,
                fetches,
                history.plus(server),
                statistics,
                filling(server, 1),
                notices.plus(server, 1),
                labels,
                lastAllocationAt,
                outline);
    }

    Revision minus(Server server) {
        return new Revision(
                id,
                images,
                counting(server, -1),
                pods,
                fetches,
                history.minus(server),
                statistics,
                filling(server, -1),
                notices.plus(server, -1),
                labels,
                lastAllocationAt,
                outline);
    }

    Revision plus(Pod pod, int times, long at) {
        ImageFetches next = pod.fetching() ? fetches.plus(times, at) : fetches;
        return withPods(pods.plus(pod, times)).withFetches(next);
    }

    Revision noting(Server before, Server after, ServerHistory.Moment at) {
        return withHistory(history.noting(before, after, at, fetches.lastSlowAt()))
                .withStatistics(statistics.noting(before, after));
    }

    Revision notingFailure(ServerEnd.Use use, long at) {
        return withHistory(history.notingFailure(use, at));
    }

    Revision labelled(Map<String, String> seen) {
        if (labels.entrySet().containsAll(seen.entrySet())) {
            return this;
        }
        Map<String, String> next = new TreeMap<>(labels);
        next.putAll(seen);
        return withLabels(next);
    }

    /** A set shows less of a template than the spec does. */
    Revision outlinedBy(ServerSet set) {
        return outline == null ? withOutline(set.outline()) : this;
    }

    /** A change cause that is written ahead of the next template is not that of a revision that is stable already. */
    Revision outlinedBy(FleetSpec spec) {
        TemplateOutline seen = spec.outline();
        if (seen == null) {
            return this;
        }
        FleetSpec.Recorded recorded = spec.recorded();
        boolean settled = recorded != null && id.equals(recorded.stable());
        return withOutline(settled && outline != null ? seen.withChangeCauseOf(outline) : seen);
    }

    boolean isEmpty() {
        return servers.isEmpty() && pods.equals(PodCounts.NONE);
    }

    private Map<String, Counts> counting(Server server, int times) {
        Map<String, Counts> next = new TreeMap<>(servers);
        String owner = Objects.requireNonNullElse(server.setUid(), NO_SET);
        next.merge(owner, Counts.of(server, times), Counts::plus);
        next.remove(owner, Counts.NONE);
        return next;
    }

    private Map<String, Occupancy> filling(Server server, int times) {
        if (server.slots().isEmpty() || !server.stage().isUp() || server.neverReady()) {
            return slots;
        }
        Map<String, Occupancy> next = new TreeMap<>(slots);
        server.slots().forEach((key, own) -> {
            Slots change = own.times(times);
            next.merge(
                    key,
                    server.stage().isHeld()
                            ? Occupancy.ofHeld(change, server.accepting() && !server.isDisplacedAndOpen())
                            : Occupancy.ofReady(change),
                    Occupancy::plus);
            next.remove(key, Occupancy.NONE);
        });
        return next;
    }
}
