package dev.rollstream.ingest.observation;

import dev.rollstream.ingest.observation.Inventory.Entry;
import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.PodState;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Publishes Agones' own Fleets, with their sets and servers, from the watches that also serve FleetRollouts.
 *
 * <p>Nothing is sent or owed under a Fleet's key unless the Fleet itself has been seen. So where Fleets cannot be
 * listed they cost no record, and no heartbeat waits for them.
 *
 * <p>A pod names no Fleet, and belongs to that of the server with its name. It is sent only while it has something to
 * tell: that it is terminating, cannot be scheduled, or is held up.
 */
final class NativeFleets {
    private final WatchedRollouts scope;
    private final SendQueue queue;
    private final Inventory fleets;
    private final Inventory servers;
    private final Inventory pods;
    private final Map<ObjectKind, Inventory> inventories = new EnumMap<>(ObjectKind.class);
    private final Map<String, Seen<Reduced>> serversByName = new HashMap<>();
    private final Map<String, Seen<Reduced>> podsAwaitingServers = new HashMap<>();
    private final Set<RolloutKey> awaitingList = new LinkedHashSet<>();

    NativeFleets(WatchedRollouts scope, SendQueue queue) {
        this.scope = scope;
        this.queue = queue;
        fleets = newInventory(ObjectKind.ROLLOUT);
        servers = newInventory(ObjectKind.SERVER);
        pods = newInventory(ObjectKind.POD);
        newInventory(ObjectKind.SET);
    }

    /** Of kind ROLLOUT, it is a list of Fleets. */
    void listed(ObjectKind kind, String watch, Position position, Collection<Seen<Reduced>> objects) {
        Predicate<String> covered = namespace -> scope.watchOf(namespace).equals(watch);
        Set<RolloutKey> known = new LinkedHashSet<>(keys());
        Inventory inventory = inventory(kind);
        inventory.startOver(watch, position);
        if (kind == ObjectKind.SERVER) {
            serversByName.values().removeIf(server -> covered.test(server.namespace()));
        } else if (kind == ObjectKind.POD) {
            podsAwaitingServers.values().removeIf(pod -> covered.test(pod.namespace()));
        }
        objects.forEach(object -> entryOf(kind, object).ifPresent(entry -> add(kind, entry)));
        known.stream().filter(key -> covered.test(key.namespace())).forEach(key -> queue.owe(key, kind));
        if (kind == ObjectKind.ROLLOUT) {
            keys().stream().filter(key -> !known.contains(key)).forEach(queue::oweAll);
            List.copyOf(awaitingList).forEach(this::resend);
        }
    }

    void changed(ObjectKind kind, Seen<Reduced> object, Instant at) {
        Optional<Entry> before = remove(kind, object);
        Optional<Entry> after = entryOf(kind, object);
        if (!before.map(Entry::key).equals(after.map(Entry::key))) {
            before.ifPresent(entry -> publish(kind, entry.key(), Inventory.gone(object), at));
        }
        after.ifPresent(entry -> {
            Optional<Entry> unchanged = before.filter(
                    was -> was.object().state().equals(entry.object().state()));
            add(kind, unchanged.map(entry::silentlyAfter).orElse(entry));
            if (kind == ObjectKind.ROLLOUT && before.isEmpty()) {
                queue.oweAll(entry.key());
            }
            if (unchanged.isEmpty()) {
                publish(kind, entry.key(), Inventory.present(entry.object()), at);
            }
        });
    }

    void deleted(ObjectKind kind, Seen<Reduced> object, Instant at) {
        remove(kind, object).ifPresent(entry -> publish(kind, entry.key(), Inventory.gone(object), at));
    }

    void resend(RolloutKey key) {
        if (fleets.listed(key)) {
            awaitingList.remove(key);
            queue.oweAll(key);
        } else {
            awaitingList.add(key);
        }
    }

    Set<RolloutKey> keys() {
        return fleets.keys();
    }

    boolean allListedBut(Set<String> leftOut) {
        return fleets.allListedBut(leftOut);
    }

    /** Whether a reader knows of a Fleet in a namespace whose Fleets have not been listed. */
    boolean awaitsList(Set<String> leftOut) {
        return awaitingList.stream().anyMatch(key -> !leftOut.contains(key.namespace()));
    }

    /** A Fleet that is gone has no members, and no Fleet has any of a kind that is not kept here. */
    Optional<Snapshot> snapshot(
            RolloutKey key, ObjectKind kind, BiFunction<Inventory, RolloutKey, Optional<Snapshot>> read) {
        if (kind == ObjectKind.POD && !servers.listed(key)) {
            return Optional.empty();
        }
        boolean hasMembers = inventories.containsKey(kind) && keys().contains(key);
        return read.apply(inventories.getOrDefault(kind, fleets), key)
                .map(whole -> hasMembers ? whole : new Snapshot(whole.version(), whole.listedAt(), List.of()));
    }

    private void publish(ObjectKind kind, RolloutKey key, ObjectVersion object, Instant at) {
        if (kind == ObjectKind.ROLLOUT || keys().contains(key)) {
            queue.change(key, kind, object, at);
        }
    }

    private Optional<Entry> entryOf(ObjectKind kind, Seen<Reduced> object) {
        Seen<Reduced> placed = kind == ObjectKind.POD ? underItsServer(object) : object;
        return scope.keyOf(RolloutKey.FLEET, object.namespace(), placed.state().fleet())
                .map(key -> new Entry(key, placed));
    }

    /** The pod with its server's Fleet and set, if it is to be sent. One that comes before its server is kept for it. */
    private Seen<Reduced> underItsServer(Seen<Reduced> pod) {
        PodState state = Objects.requireNonNull(pod.state().published().getPod());
        if (!pod.rollout().isEmpty()
                || !(state.getTerminating() || state.getUnschedulable() || state.getWaitingReason() != null)) {
            return pod;
        }
        Seen<Reduced> server = serversByName.get(nameOf(pod));
        if (server == null) {
            podsAwaitingServers.put(nameOf(pod), pod);
            return pod;
        }
        String set =
                Objects.requireNonNull(server.state().published().getServer()).getRevision();
        Reduced joined = Reduced.of(PodState.newBuilder(state).setRevision(set).build(), "")
                .inFleet(server.state().fleet());
        return new Seen<>(pod.uid(), pod.namespace(), pod.name(), "", pod.version(), joined);
    }

    private void add(ObjectKind kind, Entry entry) {
        inventory(kind).add(entry);
        if (kind != ObjectKind.SERVER) {
            return;
        }
        serversByName.put(nameOf(entry.object()), entry.object());
        Seen<Reduced> pod = podsAwaitingServers.remove(nameOf(entry.object()));
        if (pod != null) {
            entryOf(ObjectKind.POD, pod).ifPresent(pods::add);
            // As a change it could be older than the last snapshot, and would then be ignored.
            if (keys().contains(entry.key())) {
                queue.owe(entry.key(), ObjectKind.POD);
            }
        }
    }

    private Optional<Entry> remove(ObjectKind kind, Seen<Reduced> object) {
        if (kind == ObjectKind.SERVER) {
            serversByName.remove(nameOf(object));
        } else if (kind == ObjectKind.POD) {
            podsAwaitingServers.remove(nameOf(object));
        }
        inventory(kind).delivered(object);
        return inventory(kind).remove(object.uid());
    }

    private Inventory newInventory(ObjectKind kind) {
        return inventories.computeIfAbsent(kind, unused -> new Inventory(RolloutKey.FLEET, kind, scope));
    }

    private Inventory inventory(ObjectKind kind) {
        return Objects.requireNonNull(inventories.get(kind), "not a kind that a Fleet has");
    }

    private static String nameOf(Seen<Reduced> object) {
        return object.namespace() + "/" + object.name();
    }
}
