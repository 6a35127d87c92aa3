package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the actuator reads back from a FleetRollout's status. {@code deaths} are the servers that crashed or were lost. */
public record CachedStatus(
        Instant updatedAt,
        Phase phase,
        @Nullable String stableRevision,
        @Nullable String servingSet,
        int spare,
        int desired,
        int floor,
        long deaths,
        List<Condition> conditions) {

    /** What a resource says once this state has been written to it. */
    public static CachedStatus of(RolloutState state, List<Condition> conditions) {
        FleetStatus fleet = state.getFleet();
        return fleet == null
                ? new CachedStatus(state.getUpdatedAt(), state.getPhase(), null, null, 0, 0, 0, 0, conditions)
                : new CachedStatus(
                        state.getUpdatedAt(),
                        state.getPhase(),
                        fleet.getStableRevision(),
                        fleet.getServingSet(),
                        fleet.getSpare(),
                        fleet.getDesired(),
                        fleet.getFloor(),
                        totalOf(fleet.getDeaths()),
                        conditions);
    }

    private static long totalOf(@Nullable DeathCounts deaths) {
        return deaths == null ? 0 : deaths.getCrashed() + deaths.getLost();
    }
}
