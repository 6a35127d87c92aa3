package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the actuator reads back from a FleetRollout's status. {@code latestDead} are the servers that it names for its causes of death. */
public record CachedStatus(
        Instant updatedAt,
        Phase phase,
        @Nullable String stableRevision,
        @Nullable String servingSet,
        int spare,
        int desired,
        int floor,
        Set<String> latestDead,
        List<Condition> conditions) {

    /** What a resource says once this state has been written to it. */
    public static CachedStatus of(RolloutState state, List<Condition> conditions) {
        FleetStatus fleet = state.getFleet();
        return fleet == null
                ? new CachedStatus(state.getUpdatedAt(), state.getPhase(), null, null, 0, 0, 0, Set.of(), conditions)
                : new CachedStatus(
                        state.getUpdatedAt(),
                        state.getPhase(),
                        fleet.getStableRevision(),
                        fleet.getServingSet(),
                        fleet.getSpare(),
                        fleet.getDesired(),
                        fleet.getFloor(),
                        latestOf(fleet.getDeaths()),
                        conditions);
    }

    private static Set<String> latestOf(@Nullable DeathCounts deaths) {
        return deaths == null
                ? Set.of()
                : deaths.getCauses().stream().map(DeathGroup::getLastServer).collect(Collectors.toSet());
    }
}
