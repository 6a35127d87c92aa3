package dev.rollstream.sim.disorder;

import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.LedgerEntry;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.orchestrator.engine.RolloutStore;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.avro.StoredRollout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The orchestrator's stores, with transactions. */
final class MemoryStorage implements RolloutStore {
    private static final StoreFormat<StoredRollout> FORMAT = StoreFormat.of(StoredRollout.class);

    private final Map<RolloutKey, Map<FactKind, EntryStore>> shelves = new HashMap<>();
    private final Map<RolloutKey, StoredRollout> rollouts = new LinkedHashMap<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    private final Map<RolloutKey, Supplier<StoredRollout>> unsaved = new LinkedHashMap<>();

    void commit() {
        unsaved.forEach((key, rollout) -> rollouts.put(key, rollout.get()));
        unsaved.clear();
        undo.clear();
    }

    void abort() {
        unsaved.clear();
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }

    @Override
    public EntryStore entries(RolloutKey key, FactKind kind) {
        return shelves.computeIfAbsent(key, unused -> new EnumMap<>(FactKind.class))
                .computeIfAbsent(kind, unused -> new MemoryShelf());
    }

    /** By way of the stored bytes, so that a restart keeps only what a real one would. */
    @Override
    public void forEachRollout(BiConsumer<RolloutKey, StoredRollout> visitor) {
        rollouts.forEach((key, rollout) -> visitor.accept(key, FORMAT.read(FORMAT.write(rollout))));
    }

    @Override
    public void save(RolloutKey key, Supplier<StoredRollout> rollout) {
        unsaved.put(key, rollout);
    }

    @Override
    public void delete(RolloutKey key) {
        unsaved.remove(key);
        write(rollouts, key, null);
    }

    private <K, V> void write(Map<K, V> map, K key, V value) {
        V before = map.get(key);
        map.compute(key, (unused, old) -> value);
        undo.push(() -> map.compute(key, (unused, old) -> before));
    }

    private final class MemoryShelf implements EntryStore {
        private final Map<String, LedgerEntry> entries = new HashMap<>();

        @Override
        public LedgerEntry get(String id) {
            return entries.get(id);
        }

        @Override
        public void put(String id, LedgerEntry entry) {
            write(entries, id, entry);
        }

        @Override
        public void remove(String id) {
            write(entries, id, null);
        }

        @Override
        public void forEach(BiConsumer<String, LedgerEntry> visitor) {
            new TreeMap<>(entries).forEach(visitor);
        }
    }
}
