package dev.rollstream.orchestrator.engine;

import dev.rollstream.core.rollout.FactKind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** How old one cluster's view is in one partition: as old as its stalest topic. */
final class Heartbeats {
    private static final long STALE_AFTER_MILLIS = 15_000;

    private final EnumMap<FactKind, Long> latest = new EnumMap<>(FactKind.class);
    /** The same for each namespace that a heartbeat has ever left out. */
    private final Map<String, Map<FactKind, Long>> latestIn = new TreeMap<>();

    private long fleetsWatchedAt;

    /** A heartbeat from a clock that runs ahead must not keep the view fresh after ingest has stopped. */
    void hear(FactKind kind, long at, List<String> exceptNamespaces, long now) {
        long vouchedAt = Math.min(at, now);
        exceptNamespaces.forEach(namespace -> latestIn.computeIfAbsent(namespace, first -> new EnumMap<>(latest)));
        latest.merge(kind, vouchedAt, Math::max);
        latestIn.forEach((namespace, times) -> {
            if (!exceptNamespaces.contains(namespace)) {
                times.merge(kind, vouchedAt, Math::max);
            }
        });
    }

    void hearOfFleets(long at, long now) {
        fleetsWatchedAt = Math.max(fleetsWatchedAt, Math.min(at, now));
    }

    /** Agones' own Fleets have a watch of their own, which no other rollout waits for. */
    boolean vouchForFleets(long now) {
        return now < fleetsWatchedAt + STALE_AFTER_MILLIS;
    }

    boolean isFresh(long now) {
        return isFresh(latest, now);
    }

    boolean isFresh(String namespace, long now) {
        return isFresh(latestIn.getOrDefault(namespace, latest), now);
    }

    /** Of those that have been left out. */
    Set<String> staleNamespaces(long now) {
        return latestIn.keySet().stream()
                .filter(namespace -> !isFresh(namespace, now))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** 0 until every topic has been heard. */
    long seenUpTo() {
        return oldest(latest);
    }

    long seenUpTo(String namespace) {
        return oldest(latestIn.getOrDefault(namespace, latest));
    }

    private static boolean isFresh(Map<FactKind, Long> times, long now) {
        return oldest(times) != 0 && now < oldest(times) + STALE_AFTER_MILLIS;
    }

    private static long oldest(Map<FactKind, Long> times) {
        long oldest = Long.MAX_VALUE;
        for (FactKind kind : FactKind.ESSENTIAL) {
            oldest = Math.min(oldest, times.getOrDefault(kind, 0L));
        }
        return oldest;
    }

    /** Until then, an engine that has heard nothing since it started cannot tell a stale view from its own youth. */
    static long knownBy(long startedAt) {
        return startedAt + STALE_AFTER_MILLIS;
    }
}
