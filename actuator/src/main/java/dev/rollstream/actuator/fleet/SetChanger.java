package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.ScaleSet;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Scales, configures and closes the sets that exist. */
record SetChanger(FleetClient fleet) {

    private static final Duration FILL_TIMEOUT = Duration.ofSeconds(30);

    /** When a set was first seen to lack servers that it had ordered, and the uids of those that it had. */
    record Unfilled(Instant since, Set<String> servers) {}

    ApplyResult scale(ScaleSet order, BooleanSupplier watchesHealthy, Instant now) {
        int replicas = order.getReplicas();
        if (replicas < 0) {
            return ApplyResult.refused("expected 0 or more replicas, and found " + replicas);
        }
        CachedSet set = fleet.set(order.getUid(), order.getGeneration()).orElse(null);
        if (set == null || !set.isOpen()) {
            return notOpen(order.getName(), set);
        }
        long generation = set.state().getGeneration();
        // Only growth has a ceiling, and a retirement may have grown the set further meanwhile.
        boolean outgrown =
                order.getMaxServers() != null && generation > order.getGeneration() && set.replicas() > replicas;
        if (set.replicas() == replicas || outgrown) {
            return ApplyResult.unchanged("set " + set.name() + " already has " + set.replicas() + " replicas");
        }
        if (generation != order.getGeneration()) {
            return ApplyResult.refused("expected set " + set.name() + " at generation " + order.getGeneration()
                    + ", and found " + generation);
        }
        if (replicas < set.replicas() && !watchesHealthy.getAsBoolean()) {
            return CommandApplier.refusedWhileOutOfSync();
        }
        Optional<ApplyResult> objection =
                replicas > set.replicas() ? checkGrowth(set, order) : checkShrinking(set, order, now);
        return objection.orElseGet(() -> ApplyResult.of(
                fleet.writeSet(() -> fleet.cluster().scaleSet(fleet.key(), set, replicas)),
                "scale set " + set.name() + " to " + replicas,
                "scaled set " + set.name() + " from " + set.replicas() + " to " + replicas));
    }

    ApplyResult configure(SetRef order, CachedRollout rollout) {
        CachedSet set = fleet.set(order.getUid(), 0).orElse(null);
        if (set == null || !set.isOpen()) {
            return notOpen(order.getName(), set);
        }
        if (set.state().getSettings().equals(rollout.state().getSettings())) {
            return ApplyResult.unchanged("set " + set.name() + " already has the spec's settings");
        }
        return ApplyResult.of(
                fleet.writeSet(() -> fleet.cluster().configureSet(fleet.key(), rollout, set)),
                "configure set " + set.name(),
                "gave set " + set.name() + " the spec's scheduling and priorities");
    }

    ApplyResult close(SetRef order) {
        CachedSet set = fleet.set(order.getUid(), 0).orElse(null);
        if (set != null && set.state().getAwaitsRelease()) {
            return release(set);
        }
        if (set == null || !set.isOpen()) {
            return ApplyResult.unchanged(
                    "set " + order.getName() + " is already " + (set == null ? "gone" : "closing"));
        }
        return Safeguards.beforeClosing(fleet, set).orElseGet(() -> delete(set));
    }

    private ApplyResult delete(CachedSet set) {
        WriteResult<CachedSet> write = fleet.writeSet(() -> fleet.cluster().closeSet(fleet.key(), set));
        return write.endedIn(WriteResult.Cause.GONE)
                ? ApplyResult.unchanged("set " + set.name() + " is already gone")
                : ApplyResult.of(
                        write, "close set " + set.name(), "closed set " + set.name() + ", whose servers live on");
    }

    /**
     * The garbage collector lists a closing set's servers once, and may take minutes to orphan them. One that Agones
     * started just too late for that list can be in a match by then, and would be deleted with the set. So our finalizer
     * holds the set until a live read shows that it owns nothing.
     */
    private ApplyResult release(CachedSet set) {
        List<CachedServer> owned = fleet.cluster().readOwned(fleet.key(), set);
        if (!owned.isEmpty()) {
            List<CachedServer> batch = owned.subList(0, Math.min(owned.size(), FleetClient.MOST_WRITES));
            return ApplyResult.ofBatch(
                    fleet.writeServers(batch, fleet.cluster()::orphan),
                    "orphan",
                    "orphaned",
                    "server",
                    "that set " + set.name() + " still owned");
        }
        WriteResult<CachedSet> write = fleet.cluster().releaseSet(fleet.key(), set);
        return write.endedIn(WriteResult.Cause.GONE)
                ? ApplyResult.unchanged("set " + set.name() + " is already gone")
                : ApplyResult.of(
                        write, "release set " + set.name(), "let set " + set.name() + " go, as it owns no server");
    }

    /** A fleet that is already over its limit may still make a write that starts no server. */
    static Optional<ApplyResult> overLimit(CachedCensus census, int moreServers, int limit) {
        long couldHave = census.couldHave() + moreServers;
        return moreServers > 0 && couldHave > limit
                ? Optional.of(ApplyResult.refused(
                        "expected at most " + limit + " servers, and the fleet could have had " + couldHave))
                : Optional.empty();
    }

    private Optional<ApplyResult> checkGrowth(CachedSet set, ScaleSet order) {
        Integer limit = order.getMaxServers();
        if (limit == null) {
            return Optional.empty();
        }
        CachedCensus census = fleet.settledCensus();
        return overLimit(
                census, census.yetToStart(set, order.getReplicas()) - census.yetToStart(set, set.replicas()), limit);
    }

    /**
     * Agones may have started a server that our watch has not shown yet, and then takes any idle one for it. So what a
     * set has ordered counts as started, until Agones has had so long that it evidently cannot start it.
     */
    private Optional<ApplyResult> checkShrinking(CachedSet set, ScaleSet order, Instant now) {
        RetirementQueue.readRecentRetirements(fleet, queue -> true);
        CachedCensus census = fleet.settledCensusFor(set.state().getRevision());
        FloorCheck before = FloorCheck.of(census, now);
        int already = census.readyAtRisk(set, set.replicas());
        int readyAtRisk = census.readyAtRisk(set, order.getReplicas());
        int onceFilled = census.readyAtRiskOnceFilled(set, order.getReplicas());
        int floor = order.getMustLeaveReady() + order.getReplacements();
        // One that is at risk already will mostly be spared, and less often the more the set shrinks.
        if (readyAtRisk > 0) {
            FloorCheck left = before.less(readyAtRisk - already);
            if (left.ready() < order.getMustLeaveReady()) {
                return Optional.of(tooFewReady(set, order, left));
            } else if (left.readyOrOnTheirWay() < floor) {
                return Optional.of(ApplyResult.refused("expected to leave " + floor
                        + " servers Ready or on their way, and could have left " + left.readyOrOnTheirWay()));
            }
        }
        return Optional.of(before.less(onceFilled - already))
                .filter(left -> onceFilled > 0 && left.ready() < order.getMustLeaveReady())
                .filter(left -> now.isBefore(unfilledSince(census, set, now).plus(FILL_TIMEOUT)))
                .map(left -> tooFewReady(set, order, left));
    }

    /** A busy set is often one short for a moment. Whenever Agones has started a server for it, the wait begins again. */
    private Instant unfilledSince(CachedCensus census, CachedSet set, Instant now) {
        Map<String, Unfilled> unfilled = fleet.cache().unfilledSince;
        unfilled.keySet()
                .retainAll(fleet.cache().sets().all().stream()
                        .filter(CachedSet::isOpen)
                        .map(SetChanger::generationOf)
                        .toList());
        Set<String> servers = census.of(set).map(CachedServer::uid).collect(Collectors.toSet());
        return unfilled.merge(
                        generationOf(set),
                        new Unfilled(now, servers),
                        (earlier, latest) -> earlier.servers.containsAll(servers) ? earlier : latest)
                .since();
    }

    private static String generationOf(CachedSet set) {
        return set.uid() + "/" + set.state().getGeneration();
    }

    private static ApplyResult tooFewReady(CachedSet set, ScaleSet order, FloorCheck left) {
        return ApplyResult.refused("expected to leave " + order.getMustLeaveReady() + " Ready servers, and set "
                + set.name() + " at " + order.getReplicas() + " could have left " + left.ready());
    }

    private static ApplyResult notOpen(String name, @Nullable CachedSet found) {
        return ApplyResult.refused(
                "expected set " + name + " to be open, and found it " + (found == null ? "gone" : "closing"));
    }
}
