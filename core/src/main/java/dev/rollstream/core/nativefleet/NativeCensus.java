package dev.rollstream.core.nativefleet;

import dev.rollstream.core.fleet.status.FleetFigures;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.fleet.view.ServerSet;
import dev.rollstream.core.fleet.view.Sizing;
import dev.rollstream.core.fleet.view.StableHistory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A native Fleet's view, sorted into what its template asks for and what is left of earlier ones.
 *
 * <p>A set's revision is the hash of its template, but its servers and pods are in the view under the set's name. A
 * server whose set is not among the Fleet's can be allocated, so it is counted, but it is no part of a rollout.
 *
 * @param current the sets of the Fleet's template: none until Agones has made one, and two when it has done so twice
 */
record NativeCensus(FleetView view, FleetSpec spec, List<Members> current, List<Members> old) {
    /** One set, and its servers. */
    record Members(ServerSet set, Counts servers, Revision details) {
        /** The idle servers that it keeps beyond its replicas, and that Agones has yet to remove. */
        int surplus() {
            return Math.max(0, servers.idle() - Math.max(0, set.replicas() - servers.held()));
        }
    }

    static NativeCensus of(FleetView view, FleetSpec spec) {
        List<Members> current = new ArrayList<>();
        List<Members> old = new ArrayList<>();
        for (ServerSet set : view.sets()) {
            Revision details = view.revision(set.name());
            (set.revision().equals(spec.revision()) ? current : old).add(new Members(set, serversOf(details), details));
        }
        return new NativeCensus(view, spec, current, old);
    }

    Counts all() {
        return view.revisions().values().stream().map(NativeCensus::serversOf).reduce(Counts.NONE, Counts::plus);
    }

    Counts newServers() {
        return sum(current);
    }

    Counts oldServers() {
        return sum(old);
    }

    int desired() {
        return spec.sizing() instanceof Sizing.Fixed fixed ? fixed.replicas() : 0;
    }

    int spare() {
        return Math.max(0, desired() - all().held());
    }

    /** What Agones has yet to take from the old sets. It falls with each step of a rollout, and not as players come and go. */
    int remaining() {
        return old.stream()
                .mapToInt(members -> members.set().replicas() + members.surplus())
                .sum();
    }

    /** Servers that Agones' finalizer holds, less the pods that it may be waiting for. */
    int deletingWithoutPod() {
        return view.revisions().values().stream()
                .mapToInt(NativeCensus::deletingWithoutPod)
                .sum();
    }

    List<String> setsDeletingWithoutPod() {
        return view.revisions().values().stream()
                .filter(revision -> deletingWithoutPod(revision) > 0)
                .map(Revision::id)
                .toList();
    }

    /** When a new server last came up, or 0. */
    long lastUpAt() {
        return current.stream()
                .mapToLong(members -> members.details().history().lastUpAt())
                .max()
                .orElse(0);
    }

    /** What is known to keep new servers from getting Ready, other than a lack of room, which may be on its way. */
    Optional<String> obstacle() {
        return current.stream()
                .map(Members::details)
                .flatMap(details -> details
                        .pods()
                        .commonestWait()
                        .or(() -> Optional.of("they turn Unhealthy or Error")
                                .filter(unused -> details.history().lastFailureAt()
                                        > details.history().lastUpAt()))
                        .stream())
                .findFirst();
    }

    int unschedulable() {
        return current.stream()
                .mapToInt(members -> members.details().pods().unschedulable())
                .sum();
    }

    /** The target first. Servers that are in none of the Fleet's sets have a row under the name of theirs. */
    List<FleetFigures.Row> rows() {
        Map<String, List<Members>> byRevision = new LinkedHashMap<>();
        byRevision.put(spec.revision(), current);
        old.forEach(members -> byRevision
                .computeIfAbsent(members.set().revision(), unused -> new ArrayList<>())
                .add(members));
        List<FleetFigures.Row> rows = new ArrayList<>();
        byRevision.forEach((revision, sets) -> rows.add(row(
                revision,
                sum(sets),
                sets.stream()
                        .map(members -> members.set().replicas())
                        .reduce(Integer::sum)
                        .orElse(null))));
        for (Revision stray : view.revisions().values()) {
            if (!hasSet(stray.id()) && !serversOf(stray).equals(Counts.NONE)) {
                rows.add(row(stray.id(), serversOf(stray), null));
            }
        }
        return rows;
    }

    boolean hasSet(String name) {
        return view.sets().stream().anyMatch(set -> set.name().equals(name));
    }

    private FleetFigures.Row row(String revision, Counts servers, @Nullable Integer replicas) {
        return FleetFigures.Row.of(
                view.revision(revision), view.outlineOf(revision, StableHistory.EMPTY), servers, replicas, false);
    }

    private static int deletingWithoutPod(Revision set) {
        return Math.max(0, serversOf(set).deleting() - set.pods().terminating());
    }

    private static Counts sum(List<Members> sets) {
        return sets.stream().map(Members::servers).reduce(Counts.NONE, Counts::plus);
    }

    private static Counts serversOf(Revision set) {
        return set.servers().values().stream().reduce(Counts.NONE, Counts::plus);
    }
}
