package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.FleetRolloutState;
import java.util.Comparator;
import java.util.Optional;

/** The growth of the serving set that gives a fleet the idle servers that it last wanted. */
record TopUp(CachedSet set, int replicas, int idleWanted) {

    static Optional<TopUp> of(CachedRollout rollout, Census census) {
        PublishedStatus status = rollout.status();
        FleetRolloutState spec = rollout.state();
        // The numbers of a spec that has a problem are placeholders.
        if (status == null || spec.getDeleting() || spec.getProblem() != null) {
            return Optional.empty();
        }
        BufferPolicy buffer = spec.getBuffer();
        int idleWanted = buffer == null
                ? spec.getReplicas() - census.held()
                : Math.min(
                        Math.max(status.spare(), bufferNow(buffer, census)), buffer.getMaxReplicas() - census.held());
        return servingSet(status, census)
                .map(set ->
                        new TopUp(set, census.held(set) + idleWanted - census.undoomedReadyOutside(set), idleWanted))
                .filter(topUp -> topUp.replicas > topUp.set.replicas());
    }

    /** A fleet that was at maxReplicas published no spare, and must not be left with none as its matches end. */
    private static int bufferNow(BufferPolicy buffer, Census census) {
        long allocated = census.allocated();
        int size = buffer.getSize().getValue();
        long desired = buffer.getSize().getPercent()
                ? -Math.floorDiv(-100 * allocated, Math.max(1, 100 - size))
                : allocated + size;
        return (int) Math.min(buffer.getMaxReplicas(), Math.max(buffer.getMinReplicas(), desired)) - census.held();
    }

    private static Optional<CachedSet> servingSet(PublishedStatus status, Census census) {
        return census.openSets().stream()
                .max(Comparator.comparing((CachedSet set) -> set.name().equals(status.servingSet()))
                        .thenComparingInt(census::ready)
                        .thenComparing(CachedSet::name));
    }
}
