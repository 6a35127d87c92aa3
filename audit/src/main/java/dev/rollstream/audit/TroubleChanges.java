package dev.rollstream.audit;

import dev.rollstream.schemas.DeathWording;
import dev.rollstream.schemas.avro.ClosedJoinCount;
import dev.rollstream.schemas.avro.CrashingStatus;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is new in a fleet's deaths and troubles. A cause of death is told at its first server, and whenever its count has doubled. */
final class TroubleChanges {
    private TroubleChanges() {}

    static List<String> between(@Nullable FleetStatus was, FleetStatus is) {
        List<String> news = new ArrayList<>();
        List<DeathGroup> before = groupsOf(was);
        groupsOf(is).stream()
                .filter(group -> Long.highestOneBit(group.getServers()) > serversLike(group, before))
                .forEach(group -> news.add(0, DeathWording.of(group)));
        CrashingStatus wasCrashing = was == null ? null : was.getCrashing();
        CrashingStatus crashing = is.getCrashing();
        if (wasCrashing != null && (crashing == null || !crashing.getRevision().equals(wasCrashing.getRevision()))) {
            news.add("the alarm over the crashed matches of " + wasCrashing.getRevision() + " has ended");
        }
        if (crashing != null && (wasCrashing == null || !crashing.getRevision().equals(wasCrashing.getRevision()))) {
            news.add(crashing.getRevision() + " serves players, and " + crashing.getCrashedMatches() + " of its last "
                    + crashing.getMatches() + " matches crashed");
        }
        ClosedJoinCount joins = is.getClosedJoins();
        if (joins != null && (was == null || was.getClosedJoins() == null)) {
            news.add(joins.getLastServer()
                    + " is closed, and has gained players: allocations must select on rollstream.dev/accepting=true");
        }
        return news;
    }

    private static List<DeathGroup> groupsOf(@Nullable FleetStatus fleet) {
        return Optional.ofNullable(fleet)
                .map(FleetStatus::getDeaths)
                .map(DeathCounts::getCauses)
                .orElse(List.of());
    }

    private static long serversLike(DeathGroup group, List<DeathGroup> others) {
        return others.stream()
                .filter(other -> other.getRevision().equals(group.getRevision())
                        && other.getCause() == group.getCause()
                        && Objects.equals(other.getExitCode(), group.getExitCode()))
                .mapToLong(DeathGroup::getServers)
                .sum();
    }
}
