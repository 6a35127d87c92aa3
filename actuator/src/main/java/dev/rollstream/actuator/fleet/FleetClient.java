package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ServerPhase;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One fleet's view together with its cluster. Whatever a request reveals goes into the view at once, so that the next
 * command does not count a server that this one retired.
 *
 * <p>A write that reports failure may have been made, and one that conflicts shows that the view is behind. Either
 * leaves its object <em>in doubt</em>, and {@link #settledCensus} reads it again before a limit is checked.
 */
record FleetClient(RolloutKey key, FleetCache cache, FleetCluster cluster) {
    /** One command makes at most so many writes. The orchestrator asks again for the rest. */
    static final int MOST_WRITES = 200;

    Optional<CachedRollout> readRollout() {
        List<CachedRollout> known = cache.rollouts().all();
        Optional<CachedRollout> live = cluster.readRollout(key);
        replace(cache.rollouts(), known, live.stream().toList());
        return live;
    }

    List<CachedSet> readSets() {
        List<CachedSet> known = cache.sets().all();
        List<CachedSet> live = cluster.readSets(key);
        replace(cache.sets(), known, live);
        cache.setsInDoubt = false;
        return live;
    }

    /** The set with this uid. It is read live if the orchestrator has seen more of it than the view has. */
    Optional<CachedSet> set(String uid, long leastGeneration) {
        return cache.sets()
                .get(uid)
                .filter(set -> !cache.setsInDoubt && set.state().getGeneration() >= leastGeneration)
                .or(() ->
                        readSets().stream().filter(set -> set.uid().equals(uid)).findFirst());
    }

    CachedCensus settledCensus() {
        if (cache.setsInDoubt) {
            readSets();
        }
        readAgain(
                cache.serversInDoubt.values().stream().filter(this::isAsCached).toList());
        cache.serversInDoubt.clear();
        return cache.census();
    }

    /** Puts these servers in the cache as they are now, and tells whether any has changed. */
    boolean readAgain(List<CachedServer> servers) {
        if (!servers.isEmpty()) {
            replace(
                    cache.servers(),
                    servers,
                    cluster.readServers(key, servers).stream()
                            .flatMap(Optional::stream)
                            .toList());
        }
        return !servers.stream().allMatch(this::isAsCached);
    }

    private boolean isAsCached(CachedServer server) {
        return cache.servers()
                .get(server.uid())
                .filter(known -> known.version() == server.version())
                .isPresent();
    }

    /** The part of {@link #settledCensus} that counts toward this revision's floor. */
    CachedCensus settledCensusFor(String revision) {
        CachedCensus census = settledCensus();
        // Another actuator may just have written the status that first lists a kept revision.
        return cache.rollout()
                .flatMap(known -> known.state().getRules().getOldClients() == null ? Optional.of(known) : readRollout())
                .map(rollout -> census.sharingAFloorWith(revision, rollout.state()))
                .orElse(census);
    }

    WriteResult<CachedRollout> writeRollout(WriteResult<CachedRollout> write) {
        if (write instanceof WriteResult.Done<CachedRollout> done) {
            cache.rollouts().update(done.object());
        }
        return write;
    }

    WriteResult<CachedSet> writeSet(Supplier<WriteResult<CachedSet>> request) {
        boolean doubtedBefore = cache.setsInDoubt;
        cache.setsInDoubt = true;
        WriteResult<CachedSet> write = request.get();
        if (write instanceof WriteResult.Done<CachedSet> done) {
            cache.sets().put(done.object());
            cache.setsInDoubt = doubtedBefore;
        }
        return write;
    }

    List<WriteResult<CachedServer>> writeServers(
            List<CachedServer> servers,
            BiFunction<RolloutKey, List<CachedServer>, List<WriteResult<CachedServer>>> request) {
        doubtReady(servers);
        List<WriteResult<CachedServer>> writes = request.apply(key, servers);
        boolean missedADeletion = false;
        for (int i = 0; i < writes.size(); i++) {
            CachedServer server = servers.get(i);
            if (writes.get(i) instanceof WriteResult.Done<CachedServer> done) {
                cache.servers().update(done.object());
                cache.serversInDoubt.remove(server.uid());
            } else if (writes.get(i).endedIn(WriteResult.Cause.GONE)) {
                cache.servers().remove(server.uid(), server.version());
                missedADeletion |= server.phase() == ServerPhase.READY;
            }
        }
        // The watch has missed a whole shutdown, and so may have missed those of others that still count as Ready.
        if (missedADeletion) {
            doubtReady(cache.servers().all());
        }
        return writes;
    }

    private void doubtReady(List<CachedServer> servers) {
        servers.stream()
                .filter(server -> server.phase() == ServerPhase.READY)
                .forEach(server -> cache.serversInDoubt.put(server.uid(), server));
    }

    /** {@code known} is from before the read: what the watch added since then need not be in {@code live}. */
    private static <T extends Cached> void replace(VersionedCache<T> members, List<T> known, List<T> live) {
        Set<String> liveUids = live.stream().map(Cached::uid).collect(Collectors.toSet());
        known.stream()
                .filter(object -> !liveUids.contains(object.uid()))
                .forEach(gone -> members.remove(gone.uid(), gone.version()));
        live.forEach(members::put);
    }
}
