package dev.rollstream.ingest.observation;

import dev.rollstream.ingest.group.GroupPoll;
import dev.rollstream.ingest.group.SelectionPoll;
import dev.rollstream.ingest.observation.Inventory.Entry;
import dev.rollstream.ingest.signal.FleetServers;
import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.PrePullSurvey;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.SignalState;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Turns what the watches deliver into the records to publish. It is not thread-safe.
 *
 * <p>Every change is queued in order. Whenever a reader may lack something (after a list, an overflow, a failed send
 * or a new Kafka session) a snapshot is owed, and is built from the present state when its turn comes. A list is one
 * input, so no snapshot shows half of one. A heartbeat joins the queue only when no snapshot of its kind is owed, so
 * whoever has read it has read everything that was seen before it.
 */
public final class ClusterObserver {
    private static final Set<ObjectKind> VOUCHED_FOR_BY_ONE =
            Set.of(ObjectKind.ROLLOUT, ObjectKind.SET, ObjectKind.SERVER, ObjectKind.POD);

    private final WatchedRollouts scope;
    private final SendQueue queue;
    private final Nodes nodes;
    private final Enricher enricher;
    private final HeartbeatSchedule schedule = new HeartbeatSchedule();
    private final DigestSchedule digests = new DigestSchedule();
    private final QuietPartitions quiet = new QuietPartitions();
    private final Map<ObjectKind, Inventory> inventories = new EnumMap<>(ObjectKind.class);
    private final Inventory nodeRollouts;
    private final GroupQueue groups = new GroupQueue();
    private final SignalQueue signals = new SignalQueue();
    private final AllocationCounter allocations = new AllocationCounter();
    private final NativeFleets natives;
    private Set<String> leftOut = Set.of();
    private boolean fleetsWatched;
    private int partitions;

    /** Past {@code capacity} unsent changes, they are dropped for snapshots. */
    public ClusterObserver(WatchedRollouts scope, int capacity) {
        this.scope = scope;
        this.queue = new SendQueue(capacity, quiet::eventQueued);
        this.nodes = new Nodes(queue);
        this.enricher = new Enricher(nodes);
        this.natives = new NativeFleets(scope, queue);
        this.nodeRollouts = new Inventory(RolloutKey.NODE_ROLLOUT, ObjectKind.ROLLOUT, scope);
        Topic.OBSERVED.stream()
                .filter(kind -> kind != ObjectKind.NODE)
                .forEach(kind -> inventories.put(kind, new Inventory(RolloutKey.FLEET_ROLLOUT, kind, scope)));
    }

    /**
     * A whole list, which replaces all that its watch has delivered. Of kind ROLLOUT, it is one of FleetRollouts.
     *
     * @param watch one of {@link WatchedRollouts#watched()}; ignored for nodes
     */
    public void listed(
            ObjectKind kind, String watch, long version, Instant startedAt, Collection<Seen<Reduced>> objects) {
        var position = new Position(version, startedAt);
        Set<RolloutKey> known = knownKeys();
        known.stream()
                .filter(RolloutKey::isFleet)
                .filter(key -> kind == ObjectKind.NODE
                        || scope.watchOf(key.namespace()).equals(watch))
                .forEach(key -> queue.owe(key, kind));
        if (kind == ObjectKind.NODE) {
            nodes.listed(position, objects);
            return;
        }
        Inventory inventory = inventory(kind);
        List<Entry> before = inventory.startOver(watch, position);
        for (Seen<Reduced> object : enricher.listed(objects)) {
            inventory.entryOf(object).ifPresent(entry -> add(inventory, entry, known.contains(entry.key())));
        }
        before.forEach(nodes::podWent);
        before.forEach(
                entry -> inventory.get(entry.object().uid()).ifPresent(after -> allocations.changed(entry, after)));
        if (kind != ObjectKind.ROLLOUT) {
            natives.listed(kind, watch, position, objects);
        }
    }

    /** A whole list of Agones' own Fleets. Their changes and deletions are given as those of kind ROLLOUT. */
    public void fleetsListed(String watch, long version, Instant startedAt, Collection<Seen<Reduced>> objects) {
        natives.listed(ObjectKind.ROLLOUT, watch, new Position(version, startedAt), objects);
    }

    /** Whether the watches of Fleets are healthy. Heartbeats do not wait for them, and say whether they are. */
    public void fleetsWatched(boolean healthy) {
        fleetsWatched = healthy;
    }

    /** A whole list of NodeRollouts. Their changes and deletions are given as those of kind ROLLOUT. */
    public void nodeRolloutsListed(String watch, long version, Instant startedAt, Collection<Seen<Reduced>> objects) {
        List<Entry> before = nodeRollouts.startOver(watch, new Position(version, startedAt));
        objects.forEach(object -> nodeRollouts.entryOf(object).ifPresent(entry -> add(nodeRollouts, entry, false)));
        before.forEach(entry -> queue.oweAll(entry.key()));
        groups.keepOnly(nodeRollouts.keys());
    }

    /** What a poll found. It is sent if it is news, or if the same was last sent a while ago. */
    public void polled(GroupPoll poll) {
        if (nodeRollouts.keys().contains(poll.key())) {
            groups.offer(poll);
        }
    }

    public void polled(SelectionPoll poll) {
        if (nodeRollouts.keys().contains(poll.key())) {
            groups.offer(poll);
        }
    }

    /** What a webhook or Prometheus has answered. */
    public void answered(RolloutKey key, SignalState answer) {
        if (inventory(ObjectKind.ROLLOUT).keys().contains(key)) {
            signals.offer(key, answer);
        }
    }

    /** What a {@link FetchSurveyor} has found. Fetch pods can be left of a rollout that is gone. */
    public void surveyed(RolloutKey key, PrePullSurvey survey) {
        if (scope.contains(key)) {
            signals.offer(key, survey);
        }
    }

    public boolean hasPodsOn(RolloutKey key, String node) {
        return nodes.isUnder(key, node);
    }

    /** A FleetRollout's servers. Empty until those of its namespace have been listed. */
    public Optional<FleetServers> servers(RolloutKey key) {
        Inventory inventory = inventory(ObjectKind.SERVER);
        List<FleetServers.Server> servers = inventory.of(key).stream()
                .map(server -> new FleetServers.Server(
                        Objects.requireNonNull(server.published().getServer()), server.slots()))
                .toList();
        return inventory.listed(key) ? Optional.of(new FleetServers(servers, allocations.of(key))) : Optional.empty();
    }

    /** A new object, or a new version of one, from a watch whose list has been given. */
    public void changed(ObjectKind kind, Seen<Reduced> object, Instant at) {
        if (kind == ObjectKind.NODE) {
            nodes.changed(object, at);
            return;
        }
        if (kind != ObjectKind.ROLLOUT || isNativeFleet(kind, object)) {
            natives.changed(kind, object, at);
        }
        if (isNativeFleet(kind, object)) {
            return;
        }
        Inventory inventory = inventoryOf(kind, object);
        record(kind, inventory, enricher.changed(inventory.get(object.uid()), object), at);
    }

    private void record(ObjectKind kind, Inventory inventory, Seen<Reduced> object, Instant at) {
        inventory.delivered(object);
        Optional<Entry> after = inventory.entryOf(object);
        boolean known = after.filter(entry -> isKnown(entry.key())).isPresent();
        Optional<Entry> before = inventory.remove(object.uid());
        boolean sameKey = before.map(Entry::key).equals(after.map(Entry::key));
        boolean sameState = before.filter(entry -> entry.object().state().equals(object.state()))
                .isPresent();
        if (!sameKey) {
            before.ifPresent(entry -> queue.change(entry.key(), kind, Inventory.gone(object), at));
        }
        if (!sameKey || !sameState) {
            after.ifPresent(entry -> queue.change(entry.key(), kind, Inventory.present(object), at));
        }
        after.map(entry -> sameKey && sameState ? entry.silentlyAfter(before.orElseThrow()) : entry)
                .ifPresent(entry -> add(inventory, entry, known));
        before.ifPresent(nodes::podWent);
        before.ifPresent(entry -> allocations.changed(entry, object));
    }

    /** The object's version must be that of its deletion. */
    public void deleted(ObjectKind kind, Seen<Reduced> object, Instant at) {
        if (kind == ObjectKind.NODE) {
            nodes.deleted(object, at);
            enricher.nodeDeleted(object.name());
            return;
        }
        if (kind != ObjectKind.ROLLOUT || isNativeFleet(kind, object)) {
            natives.deleted(kind, object, at);
        }
        if (isNativeFleet(kind, object)) {
            return;
        }
        Inventory inventory = inventoryOf(kind, object);
        inventory.delivered(object);
        inventory.remove(object.uid()).ifPresent(entry -> {
            queue.change(entry.key(), kind, Inventory.gone(object), at);
            nodes.podWent(entry);
            groups.forget(entry.key());
            if (kind == ObjectKind.ROLLOUT) {
                allocations.keepOnly(inventory(kind).keys());
            }
        });
    }

    /**
     * Kafka may have lost anything. No heartbeat is sent before the first call.
     *
     * @param published what is known by now of the keys to be {@link #recalled}
     */
    public void sessionBegan(int partitions, Collection<RolloutKey> published) {
        this.partitions = partitions;
        quiet.startOver(partitions);
        queue.drop();
        groups.doubtAll();
        knownKeys().forEach(queue::oweAll);
        recalled(published);
    }

    /** The keys on rollout-state, at any time. They include rollouts that were deleted while nobody watched. */
    public void recalled(Collection<RolloutKey> published) {
        published.stream().filter(key -> !isKnown(key)).forEach(this::resend);
    }

    /** Owes all of a rollout's snapshots: the orchestrator asked, or a send failed. A key out of scope is ignored. */
    public void resend(RolloutKey key) {
        if (scope.contains(key) && key.isNativeFleet()) {
            natives.resend(key);
        } else if (scope.contains(key)) {
            queue.oweAll(key);
            groups.doubt(key);
        }
    }

    /** Heartbeats no longer wait for these namespaces, and say so. Their snapshots stay owed until they have been listed. */
    public void goOnWithout(Set<String> namespaces) {
        leftOut = Set.copyOf(namespaces);
    }

    /** Call it at least every 2 s, with the kinds whose watches are all connected. */
    public void tick(Instant now, Set<ObjectKind> healthy) {
        schedule.tick(now, healthy);
        sendDigests(digests.takeDue(now, this::knownKeys), now);
    }

    /** Has the orchestrator check what it holds of these rollouts. It asks for the snapshots of those that differ. */
    public void sendDigests(List<RolloutKey> keys, Instant now) {
        // Kind by kind, since records for one topic can share a batch.
        for (ObjectKind kind : Topic.OBSERVED) {
            keys.stream()
                    .filter(key -> partitions > 0 && SendQueue.kindsOf(key).contains(kind))
                    .forEach(key -> sendDigest(key, kind, now));
        }
    }

    private void sendDigest(RolloutKey key, ObjectKind kind, Instant now) {
        // Nodes that are not Ready are few, and have another version in each snapshot.
        snapshot(key, kind, Inventory::asSent)
                .filter(asSent -> kind != ObjectKind.NODE || asSent.members().isEmpty())
                .filter(asSent -> !digests.needsSnapshots(key.partition(partitions), now))
                .ifPresentOrElse(asSent -> queue.digest(key, kind, asSent, now), () -> queue.owe(key, kind));
    }

    /** One of this cluster's pulses. */
    public void heard(Pulse pulse, Instant now) {
        if (pulse.getPartition() >= 0 && pulse.getPartition() < partitions) {
            quiet.hear(pulse);
            digests.hear(pulse, now);
        }
    }

    /** The next record to send. Take only what Kafka has room for. */
    public Optional<Outgoing> take(Instant now) {
        queue.repay((key, kind) -> snapshot(key, kind, Inventory::snapshot), now);
        Map<ObjectKind, Instant> due = schedule.takeHeartbeats(this::upToDate);
        if (!due.isEmpty()) {
            queueHeartbeats(due, now);
        }
        return groups.take().or(signals::take).or(queue::take);
    }

    private void queueHeartbeats(Map<ObjectKind, Instant> due, Instant now) {
        BitSet oneForAll = quiet.at(now);
        if (!due.keySet().containsAll(VOUCHED_FOR_BY_ONE)) {
            oneForAll.clear();
        }
        due.forEach((kind, at) -> {
            boolean withFleets = kind == ObjectKind.ROLLOUT && fleetsWatched && !natives.awaitsList(leftOut);
            for (int partition = 0; partition < partitions; partition++) {
                RolloutKey key = withFleets
                        ? RolloutKey.heartbeatWithFleets(scope.cluster(), partition)
                        : RolloutKey.heartbeat(scope.cluster(), partition);
                if (kind == ObjectKind.ROLLOUT || !oneForAll.get(partition)) {
                    queue.heartbeat(key, partition, kind, at, leftOut, oneForAll.get(partition));
                }
            }
        });
    }

    public int queued() {
        return queue.size() + groups.size() + signals.size();
    }

    /** How many records have been dropped unsent. */
    public long dropped() {
        return queue.dropped();
    }

    /** How many snapshots have been built. */
    public long snapshots() {
        return queue.snapshots();
    }

    private void add(Inventory inventory, Entry entry, boolean keyWasKnown) {
        if (!keyWasKnown) {
            queue.oweAll(entry.key());
        }
        inventory.add(entry);
        nodes.podCame(entry);
    }

    private Optional<Snapshot> snapshot(
            RolloutKey key, ObjectKind kind, BiFunction<Inventory, RolloutKey, Optional<Snapshot>> read) {
        if (key.isNodes()) {
            return read.apply(nodeRollouts, key);
        }
        if (key.isNativeFleet()) {
            return natives.snapshot(key, kind, read);
        }
        if (kind != ObjectKind.NODE) {
            return read.apply(inventory(kind), key);
        }
        return inventory(ObjectKind.POD).listed(key) ? nodes.snapshot(key) : Optional.empty();
    }

    private boolean upToDate(ObjectKind kind) {
        boolean listed =
                kind == ObjectKind.NODE ? nodes.isListed() : inventory(kind).allListedBut(leftOut);
        boolean fleetsInstead = kind == ObjectKind.ROLLOUT && scope.readOnly();
        return partitions > 0 && (fleetsInstead ? natives.allListedBut(leftOut) : listed) && !queue.owes(kind, leftOut);
    }

    private boolean isKnown(RolloutKey key) {
        return nodeRollouts.keys().contains(key)
                || natives.keys().contains(key)
                || inventories.values().stream()
                        .anyMatch(inventory -> inventory.keys().contains(key));
    }

    private Set<RolloutKey> knownKeys() {
        Set<RolloutKey> keys = new LinkedHashSet<>();
        inventories.values().forEach(inventory -> keys.addAll(inventory.keys()));
        keys.addAll(nodeRollouts.keys());
        keys.addAll(natives.keys());
        return keys;
    }

    private static boolean isNativeFleet(ObjectKind kind, Seen<Reduced> object) {
        return kind == ObjectKind.ROLLOUT && !object.state().fleet().isEmpty();
    }

    private Inventory inventoryOf(ObjectKind kind, Seen<Reduced> object) {
        return object.state().published().getNodeRollout() == null ? inventory(kind) : nodeRollouts;
    }

    private Inventory inventory(ObjectKind kind) {
        return Objects.requireNonNull(inventories.get(kind), "not a kind that belongs to one rollout");
    }
}
