package dev.rollstream.orchestrator.stream;

import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.schemas.RolloutKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a task's stored objects in the heap, since each event reads one, and RocksDB's read was a sixth of its cost.
 * Kafka Streams' own cache is a sorted tree that holds writes back. When it is full, the oldest scope goes.
 *
 * <p>The collector must scan each part of the old generation that is written to. One map of all objects is written to all
 * over, at a cost for each event that grows with the estate. So each scope has a small map, and only its table is written.
 */
final class ObjectCache {
    /** One rollout's objects of one kind. */
    record Scope(RolloutKey rollout, FactKind kind) {}

    /** The map's node, and the headers of the key and the value. */
    private static final int OVERHEAD_BYTES = 100;

    /** A scope with its names, and its map with the smallest table. */
    private static final int SCOPE_BYTES = 500;

    private final Map<Scope, Map<String, byte[]>> scopes = new LinkedHashMap<>();
    private long freeBytes;

    ObjectCache(long capacityBytes) {
        freeBytes = capacityBytes;
    }

    byte @Nullable [] get(Scope scope, String id) {
        return scopes.getOrDefault(scope, Map.of()).get(id);
    }

    void put(Scope scope, String id, byte[] value) {
        Map<String, byte[]> values = scopes.computeIfAbsent(scope, first -> {
            freeBytes -= SCOPE_BYTES;
            return new HashMap<>();
        });
        // A plain put would write to the old entry.
        freeBytes += size(id, values.remove(id)) - size(id, value);
        values.put(id, value);
        while (freeBytes < 0) {
            drop(scopes.keySet().iterator().next());
        }
    }

    void remove(Scope scope, String id) {
        Map<String, byte[]> values = scopes.get(scope);
        if (values != null) {
            freeBytes += size(id, values.remove(id));
            if (values.isEmpty()) {
                drop(scope);
            }
        }
    }

    private void drop(Scope scope) {
        Objects.requireNonNull(scopes.remove(scope)).forEach((id, value) -> freeBytes += size(id, value));
        freeBytes += SCOPE_BYTES;
    }

    private static long size(String id, byte @Nullable [] value) {
        return value == null ? 0 : OVERHEAD_BYTES + id.length() + value.length;
    }
}
