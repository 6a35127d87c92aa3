package dev.rollstream.actuator.fleet;

import dev.rollstream.core.rollout.Plural;
import dev.rollstream.kubernetes.KeptRevisions;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.MarkOverflow;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.ServerPhase;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Retires the servers that no open set owns and those on a node that is draining, and gives the overflow marks.
 *
 * <p>A stale view counts servers that another actuator has just retired, and so allows too many. But every actuator
 * picks in the same order, so the ones that it counts wrongly are the ones that it picks first, and those writes
 * conflict. That holds only if all are picked up front, and one that conflicts is never replaced by another.
 */
record LooseServers(FleetClient fleet) {
    ApplyResult retire(RetireServers order, Instant now) {
        RetireGroup group = order.getGroup();
        if (group == RetireGroup.UNKNOWN) {
            return ApplyResult.refused(
                    "expected a group of servers that this version knows, and found another: upgrade the actuator");
        }
        if (order.getKeep() < 0) {
            return ApplyResult.refused("expected to keep 0 or more servers, and found " + order.getKeep());
        }
        boolean displaced = group == RetireGroup.DISPLACED_BOOTING || group == RetireGroup.DISPLACED_READY;
        boolean takesReady = isIn(group, ServerPhase.READY);
        String noun = (displaced ? "displaced " : "")
                + (takesReady ? "Ready" : group == RetireGroup.FAILED ? "failed" : "booting") + " server";
        String ofRevision = "of " + order.getRevision();
        var queue = new RetirementQueue(order.getRevision(), displaced);
        if (takesReady) {
            // Another actuator may just have spent some of the same Ready servers.
            fleet.readSets();
            RetirementQueue.readRecentRetirements(fleet, other -> !other.equals(queue));
        }
        CachedCensus census = fleet.settledCensusFor(order.getRevision());
        List<CachedServer> candidates =
                queue.servers(census, phase -> isIn(group, phase)).toList();
        int count = Math.min(candidates.size() - order.getKeep(), FleetClient.MOST_WRITES);
        count = order.getMost() > 0 ? Math.min(count, order.getMost()) : count;
        if (count <= 0) {
            return ApplyResult.unchanged("found " + Plural.count(candidates.size(), displaced ? noun : "loose " + noun)
                    + " " + ofRevision + ", and " + order.getKeep() + " may stay");
        }
        FloorCheck check = FloorCheck.of(census, now);
        if (takesReady) {
            int ready = check.ready();
            int closedToPlayers = (int)
                    candidates.stream().filter(CachedServer::isClosedToPlayers).count();
            if (ready <= order.getMustLeaveReady() && closedToPlayers == 0) {
                return ApplyResult.refused("expected more than " + order.getMustLeaveReady()
                        + " Ready servers in the fleet, and found " + ready);
            }
            count = Math.min(count, closedToPlayers + Math.max(0, ready - Math.max(0, order.getMustLeaveReady())));
        }
        if (group == RetireGroup.DISPLACED_READY) {
            // The order counted on booting servers. Since then they may have been marked, or be among its candidates.
            int floor = floorOf(order.getRevision());
            int idle = check.readyOrOnTheirWay();
            if (idle <= floor) {
                return ApplyResult.refused(
                        "expected more than " + floor + " servers Ready or on their way, and found " + idle);
            }
            count = Math.min(count, idle - floor);
        }
        List<WriteResult<CachedServer>> writes =
                fleet.writeServers(candidates.subList(0, count), fleet.cluster()::shutDown);
        return new ServerReplacer(fleet)
                .after(
                        writes,
                        ApplyResult.ofBatch(writes, "retire", "retired", noun, ofRevision),
                        order.getReplaceIn(),
                        now);
    }

    ApplyResult mark(MarkOverflow order) {
        String ofRevision = "of " + order.getRevision();
        CachedCensus census = fleet.cache().census();
        OverflowOrder ofSet = census.openSets().stream()
                .filter(set -> set.state().getRevision().equals(order.getRevision()))
                .findFirst()
                .map(CachedSet::order)
                .orElse(OverflowOrder.USUAL);
        List<CachedServer> allocated = census.of(order.getRevision())
                .filter(server -> server.phase() == ServerPhase.ALLOCATED)
                .toList();
        List<CachedServer> unmarked = allocated.stream()
                .filter(server -> !server.state().getOverflowMarked())
                .sorted(Comparator.comparing(
                                (CachedServer server) -> server.state().getAccepting())
                        .thenComparing(ofSet.among(census)))
                .toList();
        int marked = allocated.size() - unmarked.size();
        int count = Math.min(Math.min(order.getMarked(), allocated.size()) - marked, FleetClient.MOST_WRITES);
        if (count <= 0) {
            return ApplyResult.unchanged("found " + marked + " of " + Plural.count(allocated.size(), "Allocated server")
                    + " " + ofRevision + " marked, and " + order.getMarked() + " should be");
        }
        return ApplyResult.ofBatch(
                fleet.writeServers(unmarked.subList(0, count), fleet.cluster()::markOverflow),
                "mark",
                "marked",
                "Allocated server",
                ofRevision + " as overflow");
    }

    private int floorOf(String revision) {
        return fleet.cache()
                .rollout()
                .flatMap(rollout -> KeptRevisions.find(rollout.state(), revision)
                        .map(KeptStatus::getBuffer)
                        .or(() -> Optional.ofNullable(rollout.status()).map(CachedStatus::floor)))
                .orElse(0);
    }

    private static boolean isIn(RetireGroup group, ServerPhase phase) {
        return switch (group) {
            case BOOTING, DISPLACED_BOOTING -> phase == ServerPhase.STARTING || phase == ServerPhase.BOOTING;
            case READY, DISPLACED_READY -> phase == ServerPhase.READY;
            case FAILED -> phase == ServerPhase.FAILED;
            case HUNG, UNKNOWN -> false;
        };
    }
}
