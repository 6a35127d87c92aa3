package dev.rollstream.ingest.observation;

import dev.rollstream.core.ledger.Digest;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.SnapshotRef;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * What waits to be sent, in order: at most {@code capacity} changes, and one key's snapshots. Any other snapshot is
 * only noted as owed, and so takes no room until its turn.
 */
final class SendQueue {
    private final int capacity;
    private final Deque<Outgoing> queue = new ArrayDeque<>();
    private final Map<RolloutKey, Set<ObjectKind>> owed = new LinkedHashMap<>();
    private final Consumer<RolloutKey> eventQueued;
    private int queuedOfSnapshots;
    private long dropped;
    private long snapshots;

    /** {@code eventQueued} is told of each change and snapshot. */
    SendQueue(int capacity, Consumer<RolloutKey> eventQueued) {
        this.eventQueued = eventQueued;
        this.capacity = capacity;
    }

    void change(RolloutKey key, ObjectKind kind, ObjectVersion object, Instant at) {
        if (queue.size() - queuedOfSnapshots >= capacity) {
            drop();
        }
        eventQueued.accept(key);
        queue.add(new Outgoing(key, new Observation(at, kind, object, null, false, List.of(), false), null));
    }

    void heartbeat(
            RolloutKey key,
            int partition,
            ObjectKind kind,
            Instant at,
            Set<String> exceptNamespaces,
            boolean allKinds) {
        queue.add(new Outgoing(
                key, new Observation(at, kind, null, null, true, List.copyOf(exceptNamespaces), allKinds), partition));
    }

    /** None is needed where the snapshot itself is owed. */
    void digest(RolloutKey key, ObjectKind kind, Snapshot snapshot, Instant at) {
        if (owed.getOrDefault(key, Set.of()).contains(kind)) {
            return;
        }
        Digest digest = Digest.EMPTY;
        for (ObjectVersion member : snapshot.members()) {
            digest = digest.with(member.getName(), member.getVersion());
        }
        var ref = new SnapshotRef(snapshot.version(), snapshot.listedAt(), digest.count(), digest.sum());
        queue.add(new Outgoing(key, new Observation(at, kind, null, ref, false, List.of(), false), null));
        queuedOfSnapshots++;
    }

    /** Empties the queue, and owes snapshots to every rollout that had something in it. */
    void drop() {
        for (Outgoing record : queue) {
            if (!record.value().getHeartbeat()) {
                oweAll(record.key());
            }
        }
        dropped += queue.size();
        queue.clear();
        queuedOfSnapshots = 0;
    }

    void owe(RolloutKey key, ObjectKind kind) {
        owedTo(key).add(kind);
    }

    void oweAll(RolloutKey key) {
        owedTo(key).addAll(kindsOf(key));
    }

    /** A NodeRollout has no objects but itself: all else about it is in its group's state. */
    static List<ObjectKind> kindsOf(RolloutKey key) {
        return key.isNodes() ? List.of(ObjectKind.ROLLOUT) : Topic.OBSERVED;
    }

    boolean owes(ObjectKind kind, Set<String> butInNamespaces) {
        return owed.entrySet().stream()
                .anyMatch(debt -> debt.getValue().contains(kind)
                        && !butInNamespaces.contains(debt.getKey().namespace()));
    }

    /** Queues the next key's snapshots, once the last key's have been taken. Those that cannot be had yet stay owed. */
    void repay(BiFunction<RolloutKey, ObjectKind, Optional<Snapshot>> source, Instant at) {
        var debts = owed.entrySet().iterator();
        while (queuedOfSnapshots == 0 && debts.hasNext()) {
            var debt = debts.next();
            for (ObjectKind kind : EnumSet.copyOf(debt.getValue())) {
                source.apply(debt.getKey(), kind).ifPresent(snapshot -> {
                    enqueue(debt.getKey(), kind, snapshot, at);
                    debt.getValue().remove(kind);
                });
            }
            if (debt.getValue().isEmpty()) {
                debts.remove();
            }
        }
    }

    Optional<Outgoing> take() {
        Outgoing next = queue.poll();
        if (next != null && next.value().getSnapshot() != null) {
            queuedOfSnapshots--;
        }
        return Optional.ofNullable(next);
    }

    int size() {
        return queue.size();
    }

    long dropped() {
        return dropped;
    }

    long snapshots() {
        return snapshots;
    }

    private void enqueue(RolloutKey key, ObjectKind kind, Snapshot snapshot, Instant at) {
        var ref = new SnapshotRef(
                snapshot.version(), snapshot.listedAt(), snapshot.members().size(), null);
        for (ObjectVersion member : snapshot.members()) {
            queue.add(new Outgoing(key, new Observation(at, kind, member, ref, false, List.of(), false), null));
        }
        queue.add(new Outgoing(key, new Observation(at, kind, null, ref, false, List.of(), false), null));
        queuedOfSnapshots += snapshot.members().size() + 1;
        snapshots++;
        eventQueued.accept(key);
    }

    private Set<ObjectKind> owedTo(RolloutKey key) {
        return owed.computeIfAbsent(key, unused -> EnumSet.noneOf(ObjectKind.class));
    }
}
