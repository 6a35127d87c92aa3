package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.ServerPhase;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The servers of one revision that a retirement picks from: the loose ones, or those on a node that is draining.
 *
 * <p>Every actuator picks in the same order. So if another has just retired from a queue, the first in it has changed.
 */
record RetirementQueue(String revision, boolean displaced) {
    private static final Comparator<CachedServer> ORDER = Comparator.comparing(
                    (CachedServer server) -> !server.isClosedToPlayers())
            .thenComparing(server -> server.phase() != ServerPhase.STARTING)
            .thenComparing(CachedServer::name);

    Stream<CachedServer> servers(CachedCensus census, Predicate<ServerPhase> phases) {
        return (displaced ? census.displaced(revision) : census.loose(revision))
                .filter(server -> phases.test(server.phase()))
                .sorted(ORDER);
    }

    /**
     * Brings the cache up to date with what another actuator has retired from these queues, since a write that spends Ready
     * servers would count those too. It costs one read for each queue that has a Ready server.
     */
    static void readRecentRetirements(FleetClient fleet, Predicate<RetirementQueue> which) {
        CachedCensus census = fleet.cache().census();
        census.all()
                .filter(CachedServer::isReady)
                .map(server -> server.state().getRevision())
                .distinct()
                .flatMap(revision ->
                        Stream.of(new RetirementQueue(revision, false), new RetirementQueue(revision, true)))
                .filter(which)
                .map(queue -> queue.servers(census, ServerPhase.READY::equals)
                        .limit(FleetClient.MOST_WRITES)
                        .toList())
                .filter(ready -> !ready.isEmpty() && fleet.readAgain(List.of(ready.get(0))))
                .forEach(fleet::readAgain);
    }
}
