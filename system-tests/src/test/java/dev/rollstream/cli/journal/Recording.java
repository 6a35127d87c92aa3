package dev.rollstream.cli.journal;

import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.LedgerEntry;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.orchestrator.engine.RolloutStore;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.StoredObject;
import dev.rollstream.schemas.avro.StoredRollout;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** An engine's stores and outputs, in memory. */
public final class Recording implements RolloutStore, Outputs {
    private static final String REFUSAL = "the entry is too large";
    private static final StoreFormat<StoredObject> OBJECT = StoreFormat.of(StoredObject.class);
    private static final StoreFormat<StoredRollout> ROLLOUT = StoreFormat.of(StoredRollout.class);

    public final List<JournalEntry> journal = new ArrayList<>();
    public final List<RolloutState> states = new ArrayList<>();
    public final Map<String, byte[]> objects = new TreeMap<>();
    public final Map<String, byte[]> rollouts = new TreeMap<>();
    final Deque<Command> unsent = new ArrayDeque<>();
    boolean refusesNextEntry;

    public static Path export(RolloutKey key, List<JournalEntry> entries, Path file) {
        try (var export = new Export(file)) {
            entries.forEach(entry -> export.add(key, entry));
            export.finish(0);
        }
        return file;
    }

    public Recording copyOfStores() {
        var copy = new Recording();
        copy.objects.putAll(objects);
        copy.rollouts.putAll(rollouts);
        return copy;
    }

    @Override
    public EntryStore entries(RolloutKey key, FactKind kind) {
        String prefix = key + "/" + kind + "/";
        return new EntryStore() {
            @Override
            public LedgerEntry get(String id) {
                if (!objects.containsKey(prefix + id)) {
                    return null;
                }
                StoredObject stored = OBJECT.read(objects.get(prefix + id));
                return new LedgerEntry(
                        stored.getName(),
                        stored.getVersion(),
                        stored.getSnapshot(),
                        Facts.fromAvro(stored.getObject()));
            }

            @Override
            public void put(String id, LedgerEntry entry) {
                var stored = new StoredObject(
                        entry.name(), entry.version(), entry.snapshot(), Facts.toAvroOrNull(entry.fact()));
                objects.put(prefix + id, OBJECT.write(stored));
            }

            @Override
            public void remove(String id) {
                objects.remove(prefix + id);
            }

            @Override
            public void forEach(BiConsumer<String, LedgerEntry> visitor) {
                List.copyOf(objects.keySet()).stream()
                        .filter(stored -> stored.startsWith(prefix))
                        .map(stored -> stored.substring(prefix.length()))
                        .forEach(id -> visitor.accept(id, get(id)));
            }
        };
    }

    @Override
    public void forEachRollout(BiConsumer<RolloutKey, StoredRollout> visitor) {
        rollouts.forEach((key, bytes) -> visitor.accept(RolloutKey.parse(key).orElseThrow(), ROLLOUT.read(bytes)));
    }

    @Override
    public void save(RolloutKey key, Supplier<StoredRollout> rollout) {
        rollouts.put(key.toString(), ROLLOUT.write(rollout.get()));
    }

    @Override
    public void delete(RolloutKey key) {
        rollouts.remove(key.toString());
    }

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        if (refusesNextEntry) {
            refusesNextEntry = false;
            throw new IllegalStateException(REFUSAL);
        }
        journal.add(entry);
    }

    @Override
    public void command(RolloutKey key, Command command) {
        unsent.add(command);
    }

    @Override
    public void state(RolloutKey key, RolloutState state) {
        if (state != null) {
            states.add(state);
        }
    }

    @Override
    public void event(RolloutKey key, Observation event) {}

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {}

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        if (!REFUSAL.equals(cause.getMessage())) {
            throw cause;
        }
    }
}
