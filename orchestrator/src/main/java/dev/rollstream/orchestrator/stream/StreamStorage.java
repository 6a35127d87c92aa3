package dev.rollstream.orchestrator.stream;

import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.LedgerEntry;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.orchestrator.engine.RecordSize;
import dev.rollstream.orchestrator.engine.RolloutStore;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.avro.StoredObject;
import dev.rollstream.schemas.avro.StoredRollout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** An engine's storage, in the task's persistent and changelogged key-value stores. */
final class StreamStorage implements RolloutStore {
    private static final StoreFormat<StoredObject> OBJECT = StoreFormat.of(StoredObject.class);
    private static final StoreFormat<StoredRollout> ROLLOUT = StoreFormat.of(StoredRollout.class);

    private final KeyValueStore<String, byte[]> objects;
    private final KeyValueStore<String, byte[]> rollouts;
    private final ObjectCache cache;
    private final Map<RolloutKey, Supplier<StoredRollout>> unsaved = new LinkedHashMap<>();

    /** It lasts no longer than the task's stores are open, so its cache holds nothing of an aborted transaction. */
    StreamStorage(KeyValueStore<String, byte[]> objects, KeyValueStore<String, byte[]> rollouts, long cacheBytes) {
        this.cache = new ObjectCache(cacheBytes);
        this.objects = objects;
        this.rollouts = rollouts;
    }

    @Override
    public EntryStore entries(RolloutKey key, FactKind kind) {
        return new ScopeEntries(new ObjectCache.Scope(key, kind));
    }

    @Override
    public void forEachRollout(BiConsumer<RolloutKey, StoredRollout> visitor) {
        try (KeyValueIterator<String, byte[]> all = rollouts.all()) {
            all.forEachRemaining(
                    stored -> visitor.accept(RolloutKey.parse(stored.key).orElseThrow(), ROLLOUT.read(stored.value)));
        }
    }

    @Override
    public void save(RolloutKey key, Supplier<StoredRollout> rollout) {
        unsaved.put(key, rollout);
    }

    /** Call it before each commit. {@code refused} is told of a rollout that cannot be stored, and saves it anew. */
    void flush(BiConsumer<RolloutKey, RuntimeException> refused) {
        for (RolloutKey key : List.copyOf(unsaved.keySet())) {
            byte[] value;
            try {
                value = encode(key);
            } catch (RuntimeException e) {
                refused.accept(key, e);
                value = encode(key);
            }
            rollouts.put(key.toString(), value);
        }
        unsaved.clear();
    }

    private byte[] encode(RolloutKey key) {
        return RecordSize.checked(
                ROLLOUT.write(Objects.requireNonNull(unsaved.get(key)).get()));
    }

    @Override
    public void delete(RolloutKey key) {
        unsaved.remove(key);
        rollouts.put(key.toString(), null);
    }

    private static LedgerEntry entry(byte[] bytes) {
        StoredObject stored = OBJECT.read(bytes);
        return new LedgerEntry(
                stored.getName(), stored.getVersion(), stored.getSnapshot(), Facts.fromAvro(stored.getObject()));
    }

    private final class ScopeEntries implements EntryStore {
        private final ObjectCache.Scope scope;
        private final String prefix;

        ScopeEntries(ObjectCache.Scope scope) {
            this.scope = scope;
            this.prefix = scope.rollout() + "/" + scope.kind() + "/";
        }

        @Override
        public @Nullable LedgerEntry get(String id) {
            byte[] cached = cache.get(scope, id);
            byte[] bytes = cached != null ? cached : objects.get(prefix + id);
            return bytes == null ? null : entry(bytes);
        }

        @Override
        public void put(String id, LedgerEntry entry) {
            var stored =
                    new StoredObject(entry.name(), entry.version(), entry.snapshot(), Facts.toAvroOrNull(entry.fact()));
            byte[] bytes = RecordSize.checked(OBJECT.write(stored));
            objects.put(prefix + id, bytes);
            if (entry.fact() == null) {
                // Nothing more is expected of a deleted object.
                cache.remove(scope, id);
            } else {
                cache.put(scope, id, bytes);
            }
        }

        @Override
        public void remove(String id) {
            objects.put(prefix + id, null);
            cache.remove(scope, id);
        }

        @Override
        public void forEach(BiConsumer<String, LedgerEntry> visitor) {
            try (KeyValueIterator<String, byte[]> scan = objects.prefixScan(prefix, new StringSerializer())) {
                scan.forEachRemaining(
                        stored -> visitor.accept(stored.key.substring(prefix.length()), entry(stored.value)));
            }
        }
    }
}
