package dev.rollstream.actuator.fleet;

import dev.rollstream.runtime.Gauges;
import dev.rollstream.runtime.Gauges.Metric;
import dev.rollstream.runtime.Gauges.Series;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ServerPhase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Counts each FleetRollout's servers from the actuator's watches, so the gauges stay true while Kafka is down.
 *
 * <p>Only servers with rollstream's label count. Agones reports those of a Fleet of the same name itself.
 */
public final class FleetMeters {
    private static final Metric SERVERS = new Metric(
            "rollstream.fleet.servers",
            "Servers whose state is booting, ready, reserved, allocated, failed or leaving. A failed one"
                    + " is Unhealthy or Error, whether it crashed or lost its node");
    private static final Metric FLOOR =
            new Metric("rollstream.fleet.floor", "The Ready servers that a rollout must leave, as last decided");
    private static final Metric SPARE =
            new Metric("rollstream.fleet.spare", "The idle servers that are wanted, as last decided");
    private static final Metric DESIRED =
            new Metric("rollstream.fleet.desired", "The servers that are wanted, as last decided");
    private static final Metric FREE_SLOTS = new Metric(
            "rollstream.fleet.free.slots",
            "The free slots of the Allocated servers that take players. When autoscaled is true they are"
                    + " those of a Counter or List policy, and otherwise each server counts by its fullest Counter"
                    + " or List");
    private static final Metric SPEC_UNUSABLE =
            new Metric("rollstream.fleet.spec.unusable", "1 while the spec as written cannot be used");
    private static final Metric AGONES = new Metric(
            "agones.fleets.replicas.count",
            "As Agones has it for a Fleet: the replicas whose type is total, ready, reserved, allocated"
                    + " or desired");
    private static final List<String> STATES =
            Stream.of(ServerPhase.values()).map(FleetMeters::stateOf).distinct().toList();

    /** A fleet's cache, as of so many changes to it. */
    private record CacheVersion(FleetCache cache, long changes) {}

    private final FleetCaches caches;
    private final Predicate<String> namespaceSynced;
    private final Gauges<CacheVersion> gauges;

    public FleetMeters(FleetCaches caches, Predicate<String> namespaceSynced, MeterRegistry meters) {
        this.caches = caches;
        this.namespaceSynced = namespaceSynced;
        this.gauges = new Gauges<>(meters, (key, version) -> count(key, version.cache()));
    }

    /** A fleet has no series until its namespace has been listed, since a false 0 would set off alerts. */
    public synchronized void count() {
        Map<RolloutKey, CacheVersion> versions = new HashMap<>();
        for (RolloutKey key : caches.keys()) {
            if (key.isFleet() && namespaceSynced.test(key.namespace())) {
                FleetCache cache = caches.of(key);
                versions.put(
                        key,
                        new CacheVersion(
                                cache,
                                cache.rollouts().changes() + cache.servers().changes()));
            }
        }
        gauges.show(versions);
    }

    private static Map<Series, Number> count(RolloutKey key, FleetCache cache) {
        Map<Series, Number> values = new HashMap<>();
        Tags fleet = Tags.of("namespace", key.namespace(), "name", key.name());
        cache.rollout()
                .ifPresent(rollout -> count(fleet, rollout, cache.servers().all(), values));
        return values;
    }

    public void withdraw() {
        gauges.show(Map.of());
    }

    private static void count(
            Tags fleet, CachedRollout rollout, List<CachedServer> servers, Map<Series, Number> values) {
        Map<String, Map<String, Integer>> byRevision = new HashMap<>();
        Map<String, Integer> all = new HashMap<>();
        if (rollout.state().getProblem() == null) {
            byRevision.put(rollout.state().getRevision(), new HashMap<>());
        }
        for (CachedServer server : servers) {
            String state = stateOf(server.phase());
            all.merge(state, 1, Integer::sum);
            byRevision
                    .computeIfAbsent(server.state().getRevision(), revision -> new HashMap<>())
                    .merge(state, 1, Integer::sum);
        }
        byRevision.forEach((revision, counts) -> STATES.forEach(state -> values.put(
                SERVERS.of(fleet.and("revision", revision, "state", state)), counts.getOrDefault(state, 0))));

        // Agones' total has the failed servers, and not those that are shut down or deleted.
        values.put(AGONES.of(fleet.and("type", "total")), servers.size() - all.getOrDefault("leaving", 0));
        for (String type : List.of("ready", "reserved", "allocated")) {
            values.put(AGONES.of(fleet.and("type", type)), all.getOrDefault(type, 0));
        }
        boolean usable = rollout.state().getProblem() == null && rollout.state().getEditProblem() == null;
        values.put(SPEC_UNUSABLE.of(fleet), usable ? 0 : 1);
        FreeSlotCount free = FreeSlotCount.of(rollout.state().getAutoscaler(), servers);
        values.put(FREE_SLOTS.of(fleet.and("autoscaled", Boolean.toString(free.autoscaled()))), free.slots());
        CachedStatus status = rollout.status();
        if (status != null) {
            values.put(AGONES.of(fleet.and("type", "desired")), status.desired());
            values.put(DESIRED.of(fleet), status.desired());
            values.put(FLOOR.of(fleet), status.floor());
            values.put(SPARE.of(fleet), status.spare());
        }
    }

    private static String stateOf(ServerPhase phase) {
        return switch (phase) {
            case STARTING, BOOTING, UNKNOWN -> "booting";
            case READY -> "ready";
            case RESERVED -> "reserved";
            case ALLOCATED -> "allocated";
            case FAILED -> "failed";
            case SHUTDOWN, DELETING, FINALIZED -> "leaving";
        };
    }
}
