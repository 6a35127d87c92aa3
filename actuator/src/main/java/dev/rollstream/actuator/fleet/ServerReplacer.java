package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.ReplaceInSet;
import dev.rollstream.schemas.avro.ScaleSet;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Grows a set into the places that a retirement has just freed.
 *
 * <p>It adds one replica for each write that succeeded, so the fleet is never larger than the orchestrator allowed before
 * the retirement, however wrong this actuator's view is. A command that retires nothing starts nothing. That is
 * why it needs no generation of the set, which the last retirement has often changed before the orchestrator could hear.
 */
record ServerReplacer(FleetClient fleet) {
    /** The retirement's result, with what came of the growth. The orchestrator asks again for a place that stays empty. */
    ApplyResult after(
            List<WriteResult<CachedServer>> shutdowns,
            ApplyResult retirement,
            @Nullable ReplaceInSet order,
            Instant now) {
        long freed =
                shutdowns.stream().filter(WriteResult.Done.class::isInstance).count();
        if (order == null || freed == 0) {
            return retirement;
        }
        String growth;
        try {
            growth = grow(order, freed, now).detail();
        } catch (ClusterException e) {
            growth = "could not scale set " + order.getName() + ": " + e.getMessage();
        }
        return new ApplyResult(retirement.outcome(), retirement.detail() + "; " + growth);
    }

    private ApplyResult grow(ReplaceInSet order, long freed, Instant now) {
        CachedSet set = fleet.set(order.getUid(), 0).orElse(null);
        if (set == null) {
            return ApplyResult.refused("set " + order.getName() + " is gone");
        }
        long filled = Math.min(order.getToReplicas(), Math.max(set.replicas(), order.getFromReplicas()) + freed);
        var scale = new ScaleSet(
                set.name(),
                set.uid(),
                set.state().getGeneration(),
                (int) Math.max(set.replicas(), filled),
                order.getMaxServers(),
                0,
                0);
        return new SetChanger(fleet).scale(scale, () -> false, now);
    }
}
