package dev.rollstream.dashboard;

import dev.rollstream.audit.ChangeWording;
import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.avro.ChangeStatus;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.FleetStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fleet's facts as {@code status} words them. The names of the components are field names of the API.
 *
 * @param causes one for each of the state's, in its order
 */
record FleetWords(@Nullable String change, @Nullable String deaths, List<String> causes) {
    static FleetWords of(@Nullable FleetStatus fleet) {
        ChangeStatus change = fleet == null ? null : fleet.getChange();
        DeathCounts deaths = fleet == null ? null : fleet.getDeaths();
        return new FleetWords(
                change == null ? null : ChangeWording.of(change),
                deaths == null ? null : DeathWording.totals(deaths),
                deaths == null
                        ? List.of()
                        : deaths.getCauses().stream().map(DeathWording::cause).toList());
    }
}
