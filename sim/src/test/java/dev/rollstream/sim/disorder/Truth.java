package dev.rollstream.sim.disorder;

import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.disorder.Stays.Stay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the model's servers are and have been, for the checks. */
final class Truth {
    private static final long LONGEST_OUTAGE_MILLIS = 240_000;

    private static final class Tally {
        int held;
        int idle;
        int ready;
    }

    private final Surroundings world;
    private final Horizon horizon;
    private final Stays stays;
    private final Placement placement;
    private final BootTimes bootTimes;
    private final Map<String, Tally> bySet = new HashMap<>();
    private final NavigableMap<Long, Integer> seatsLost = new TreeMap<>();
    private final Set<String> crashed = new HashSet<>();
    private long createdAt;
    private int freeSeats;
    private int shunnedReady;

    Truth(Surroundings world, Horizon horizon) {
        this.world = world;
        this.horizon = horizon;
        stays = new Stays(world);
        placement = new Placement(world);
        bootTimes = new BootTimes(world, horizon);
        world.rollout().listen(change -> createdAt = change.before() == null ? world.now() : createdAt);
        world.cluster().agones().onCrash(server -> crashed.add(server.uid()));
        world.cluster().servers().listen(change -> {
            count(change.before(), -1);
            count(change.after(), 1);
            int freed = freeSeats(change.after()) - freeSeats(change.before());
            freeSeats += freed;
            if (freed < 0) {
                seatsLost.merge(world.now(), -freed, Integer::sum);
            }
        });
    }

    Stays stays() {
        return stays;
    }

    Placement placement() {
        return placement;
    }

    BootTimes bootTimes() {
        return bootTimes;
    }

    /** The Ready servers, less those that are closed to players, and those that Agones may take from sets that have been scaled down. */
    int safeReady() {
        int ready = world.census().count(SimStage.READY) - shunnedReady;
        for (SimSet set : world.sets()) {
            ready -= tally(set.uid()).ready - safeReadyOf(set);
        }
        return ready;
    }

    /** Those that are closed to players count here. */
    int safeReadyOf(String revision) {
        return world.census().count(SimStage.READY, revision)
                - world.sets().stream()
                        .filter(set -> set.template().revision().equals(revision))
                        .mapToInt(set -> tally(set.uid()).ready - safeReadyOf(set))
                        .sum();
    }

    int shunnedReadyOf(String revision) {
        return (int) world.cluster().servers().list().stream()
                .filter(server ->
                        isShunnedReady(server) && server.template().revision().equals(revision))
                .count();
    }

    int safeReadyOf(SimSet set) {
        Tally tally = tally(set.uid());
        return tally.ready - Math.min(tally.ready, Math.max(0, tally.idle - Math.max(0, set.replicas() - tally.held)));
    }

    /** The live servers, and those that open sets have yet to start. */
    int liveOrOrdered() {
        int servers = world.census().live();
        for (SimSet set : world.sets()) {
            Tally tally = tally(set.uid());
            servers += set.closing() ? 0 : Math.max(0, set.replicas() - tally.held - tally.idle);
        }
        return servers;
    }

    int idleWantedOf(SimSet set) {
        return set.replicas() - tally(set.uid()).held;
    }

    int displacedReady() {
        return (int) world.cluster().servers().list().stream()
                .filter(server -> server.stage() == SimStage.READY
                        && !server.drain().displacedBy().isEmpty())
                .count();
    }

    /** Whether, at any time since then, it has had a server that got Ready. */
    boolean hasBeenUp(String revision, long since) {
        return stays.atAnyTime(since).anyMatch(stay -> stay.revision().equals(revision) && !stay.booting());
    }

    /** With every Reserved server counted as held. */
    Limits limits(Manifest spec) {
        return new Limits(
                spec,
                world.census().count(SimStage.ALLOCATED),
                world.census().count(SimStage.RESERVED),
                mostFreeSeatsSince(world.now() - 2_000));
    }

    /** The limits for every count of held servers that a view may show if it lacks any of the changes since then. */
    List<Limits> limitsSince(long since, Manifest spec) {
        return limitsSince(since, spec, stay -> !stay.reservedAtBoot() || mayPassForHeld(stay, since));
    }

    /** The same at their highest, which for a Counter policy is its largest size of the minute before. */
    List<Limits> upperLimitsSince(long since, Manifest spec) {
        if (!(spec.scaling() instanceof Scaling.FreeSeats)) {
            return limitsSince(since, spec);
        }
        // Its minute begins when the orchestrator sees the lower need.
        boolean wasDown = Stream.of(
                        Fault.KAFKA_DOWN,
                        Fault.ORCHESTRATOR_CRASHED,
                        Fault.INGEST_CRASHED,
                        Fault.NAMESPACE_FORBIDDEN,
                        Fault.DECISIONS_FAIL)
                .anyMatch(world.faults().struck()::containsKey);
        int kept = SurgeReferee.most(
                limitsSince(since - 60_000 - (wasDown ? LONGEST_OUTAGE_MILLIS : Faults.STALL_MILLIS), spec),
                Limits::desired);
        return limitsSince(since, spec).stream()
                .map(limits -> limits.keeping(kept))
                .toList();
    }

    /** The servers with seats that have been held since then, and are of another revision or on a draining node. */
    int outgoingSince(long since, String revision) {
        return (int) stays.atAnyTime(since)
                .filter(stay -> stay.stage().held() && stay.server().seats().capacity() > 0)
                .filter(stay -> !stay.revision().equals(revision) || isDisplaced(stay.server()))
                .map(stay -> stay.server().uid())
                .distinct()
                .count();
    }

    private boolean isDisplaced(SimServer server) {
        SimServer now = world.cluster().servers().current(server);
        return now != null && !now.drain().displacedBy().isEmpty();
    }

    /** The same for the actuator, to which a server that reserved itself at boot is held like any other. */
    List<Limits> actuatorsLimitsSince(long since, Manifest spec) {
        return limitsSince(since, spec, stay -> true);
    }

    private List<Limits> limitsSince(long since, Manifest spec, Predicate<Stay> mayBeHeld) {
        if (spec.scaling() instanceof Scaling.Scripted script) {
            return script.sizes().stream()
                    .flatMap(size -> limitsSince(since, spec.withScaling(null).withReplicas(size), mayBeHeld).stream())
                    .toList();
        }
        int mostFree = mostFreeSeatsSince(since);
        int fewestReserved = count(
                stays.throughout(since),
                stay -> stay.stage() == SimStage.RESERVED && !stay.reservedAtBoot() && !isOfUnknownOrigin(stay));
        int mostReserved =
                count(stays.atAnyTime(since), stay -> stay.stage() == SimStage.RESERVED && mayBeHeld.test(stay));
        int fewest = count(stays.throughout(since), stay -> stay.stage() == SimStage.ALLOCATED);
        int most = count(stays.atAnyTime(since), stay -> stay.stage() == SimStage.ALLOCATED);
        List<Limits> all = new ArrayList<>();
        for (int allocated = fewest; allocated <= most; allocated++) {
            all.add(new Limits(spec, allocated, fewestReserved));
            all.add(new Limits(spec, allocated, mostReserved));
            if (mostFree > 0) {
                all.add(new Limits(spec, allocated, mostReserved, mostFree));
            }
        }
        if (spec.scaling() instanceof Scaling.FreeSeats seats && (long) most * Scaling.SEATS >= seats.maxCapacity()) {
            // Its matches fill its maxCapacity, so nothing need be spare.
            all.add(new Limits(spec, most, mostReserved, seats.free()));
        }
        return all;
    }

    /** Whether a server of it may have been taken for one that waits in Reserved, as those of some games do. */
    boolean hasReservedUnseen(String revision) {
        return stays.atAnyTime(0)
                .anyMatch(stay ->
                        stay.reservedAtBoot() && stay.revision().equals(revision) && mayPassForHeld(stay, stay.from()));
    }

    /** Until a server of this resource has been seen Ready, the game may be one whose servers never are. */
    private boolean mayPassForHeld(Stay reserved, long viewAsOf) {
        return isOfUnknownOrigin(reserved)
                || stays.atAnyTime(Math.max(horizon.lastGapAt(), createdAt))
                        .noneMatch(stay -> stay.stage() == SimStage.READY && stay.from() < viewAsOf);
    }

    /** A list shows that a server is Reserved, and not whether it was ever Ready. */
    private boolean isOfUnknownOrigin(Stay stay) {
        return stay.from() <= horizon.lastGapAt();
    }

    /** The servers that may be taken for ones that reserved themselves at boot, and that no open set owns. */
    int looseAndNeverReady(long since) {
        return count(
                stays.atAnyTime(since),
                stay -> stay.stage() == SimStage.RESERVED
                        && (stay.reservedAtBoot() || isOfUnknownOrigin(stay))
                        && !isOpen(stay.server().setUid()));
    }

    /** The free seats of held servers that take players, with all that have been filled or closed since then. */
    private int mostFreeSeatsSince(long since) {
        return freeSeats
                + seatsLost.tailMap(since).values().stream()
                        .mapToInt(Integer::intValue)
                        .sum();
    }

    private static int freeSeats(SimServer server) {
        return server != null && server.stage().held() && !server.drain().refusing()
                ? server.seats().free()
                : 0;
    }

    int takenSince(long since) {
        return count(stays.begun(since), Stay::takenByPlayers);
    }

    /** By players, or by themselves at boot. */
    int heldSince(long since) {
        return count(stays.begun(since), stay -> stay.stage().held());
    }

    int endedSince(long since) {
        return count(stays.ended(since), stay -> stay.stage().held());
    }

    int bootedSince(long since, String setUid) {
        return count(
                stays.ended(since),
                stay -> stay.stage() != SimStage.READY
                        && stay.next() == SimStage.READY
                        && setUid.equals(stay.server().setUid()));
    }

    int startedSince(long since, String setUid) {
        return count(
                stays.begun(since),
                stay -> stay.previous() == null && setUid.equals(stay.server().setUid()));
    }

    /** The idle servers that Agones has removed from a set that had too many. */
    int shedSince(long since, String setUid) {
        return count(
                stays.ended(since),
                stay -> stay.stage().idle()
                        && stay.next() == SimStage.SHUTDOWN
                        && setUid.equals(stay.server().setUid()));
    }

    /** The servers that were in this condition when they crashed or were lost. */
    int diedSince(long since, Predicate<Stay> condition) {
        return count(
                stays.ended(since),
                stay -> condition.test(stay)
                        && (stay.next() == SimStage.UNHEALTHY
                                || (stay.next() == SimStage.SHUTDOWN && hasCrashed(stay))));
    }

    boolean hasCrashed(Stay stay) {
        return crashed.contains(stay.server().uid());
    }

    /** A view counts no orders of a closed set, so it knows of these only once their own events arrive. */
    int startedByClosedSetsSince(long since) {
        return count(
                stays.begun(since),
                stay -> stay.previous() == null && !isOpen(stay.server().setUid()));
    }

    private boolean isOpen(String setUid) {
        return world.sets().stream().anyMatch(set -> !set.closing() && set.uid().equals(setUid));
    }

    static int count(Stream<Stay> stays, Predicate<Stay> which) {
        return (int) stays.filter(which).count();
    }

    private static boolean isShunnedReady(SimServer server) {
        return server.stage() == SimStage.READY
                && server.drain().refusing()
                && server.drain().displacedBy().isEmpty();
    }

    private void count(SimServer server, int times) {
        if (server != null && isShunnedReady(server)) {
            shunnedReady += times;
        }
        if (server != null && server.setUid() != null) {
            Tally tally = tally(server.setUid());
            tally.held += server.stage().held() ? times : 0;
            tally.idle += server.stage().idle() ? times : 0;
            tally.ready += server.stage() == SimStage.READY ? times : 0;
        }
    }

    private Tally tally(String setUid) {
        return bySet.computeIfAbsent(setUid, unused -> new Tally());
    }
}
