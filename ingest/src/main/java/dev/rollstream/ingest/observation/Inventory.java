package dev.rollstream.ingest.observation;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectVersion;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The objects of one namespaced kind, by rollout, and how far each of its watches has come. */
final class Inventory {
    /**
     * An object, and the rollout that it belongs to.
     *
     * @param sentVersion the last that readers were sent. A version that changes nothing for them is not.
     */
    record Entry(RolloutKey key, Seen<Reduced> object, long sentVersion) {
        Entry(RolloutKey key, Seen<Reduced> object) {
            this(key, object, object.version());
        }

        /** For a version that is not sent. */
        Entry silentlyAfter(Entry before) {
            return new Entry(key, object, before.sentVersion);
        }
    }

    private final String rolloutKind;
    private final ObjectKind kind;
    private final WatchedRollouts scope;
    private final Map<String, Position> positions = new HashMap<>();
    private final Map<String, Entry> byUid = new LinkedHashMap<>();
    private final Map<RolloutKey, Map<String, Entry>> byKey = new LinkedHashMap<>();

    Inventory(String rolloutKind, ObjectKind kind, WatchedRollouts scope) {
        this.rolloutKind = rolloutKind;
        this.kind = kind;
        this.scope = scope;
    }

    /** Empty when the object belongs to no rollout in scope. */
    Optional<Entry> entryOf(Seen<Reduced> object) {
        return scope.keyOf(
                        rolloutKind, object.namespace(), kind == ObjectKind.ROLLOUT ? object.name() : object.rollout())
                .map(key -> new Entry(key, object));
    }

    void add(Entry entry) {
        byUid.put(entry.object().uid(), entry);
        byKey.computeIfAbsent(entry.key(), key -> new LinkedHashMap<>())
                .put(entry.object().uid(), entry);
    }

    Optional<Seen<Reduced>> get(String uid) {
        return Optional.ofNullable(byUid.get(uid)).map(Entry::object);
    }

    Optional<Entry> remove(String uid) {
        Entry entry = byUid.remove(uid);
        if (entry != null) {
            byKey.computeIfPresent(entry.key(), (key, entries) -> {
                entries.remove(uid);
                return entries.isEmpty() ? null : entries;
            });
        }
        return Optional.ofNullable(entry);
    }

    /** Takes out, and returns, all that one watch has delivered, since its new list replaces that. */
    List<Entry> startOver(String watch, Position position) {
        positions.put(watch, position);
        List<Entry> before = byUid.values().stream()
                .filter(entry -> scope.watchOf(entry.key().namespace()).equals(watch))
                .toList();
        before.forEach(entry -> remove(entry.object().uid()));
        return before;
    }

    void delivered(Seen<Reduced> object) {
        positions.computeIfPresent(
                scope.watchOf(object.namespace()), (watch, position) -> position.advancedTo(object.version()));
    }

    Set<RolloutKey> keys() {
        return byKey.keySet();
    }

    List<Reduced> of(RolloutKey key) {
        return byKey.getOrDefault(key, Map.of()).values().stream()
                .map(entry -> entry.object().state())
                .toList();
    }

    boolean allListedBut(Set<String> leftOut) {
        return scope.watched().stream().allMatch(watch -> positions.containsKey(watch) || leftOut.contains(watch));
    }

    boolean listed(RolloutKey key) {
        return positions.containsKey(scope.watchOf(key.namespace()));
    }

    /** To be sent. Empty until the key's namespace has been listed. */
    Optional<Snapshot> snapshot(RolloutKey key) {
        List.copyOf(byKey.getOrDefault(key, Map.of()).values()).stream()
                .filter(entry -> entry.sentVersion() != entry.object().version())
                .forEach(entry -> add(new Entry(key, entry.object())));
        return asSent(key);
    }

    /** What a reader that has missed nothing holds. */
    Optional<Snapshot> asSent(RolloutKey key) {
        return Optional.ofNullable(positions.get(scope.watchOf(key.namespace())))
                .map(position -> new Snapshot(
                        position.version(),
                        position.listedAt(),
                        byKey.getOrDefault(key, Map.of()).values().stream()
                                .map(entry -> present(entry.object().at(entry.sentVersion())))
                                .toList()));
    }

    static ObjectVersion present(Seen<Reduced> object) {
        return new ObjectVersion(
                object.uid(), object.name(), object.version(), object.state().published());
    }

    static ObjectVersion gone(Seen<Reduced> object) {
        return new ObjectVersion(object.uid(), object.name(), object.version(), null);
    }
}
