package dev.rollstream.orchestrator.stream;

import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.schemas.RolloutKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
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

    private final Map<Scope, Map<String, byte[]>> scopes = new LinkedHashMap<>();
    private long freeBytes;

    ObjectCache(long capacityBytes) {
        freeBytes = capacityBytes;
    }

    byte @Nullable [] get(Scope scope, String id) {
        return scopes.getOrDefault(scope, Map.of()).get(id);
    }

    void put(Scope scope, String id, byte[] value) {
        Map<String, byte[]> values = scopes.computeIfAbsent(scope, first -> new HashMap<>());
        // A plain put would write to the old entry.
        freeBytes += size(id, values.remove(id)) - size(id, value);
        values.put(id, value);
        while (freeBytes < 0) {
            dropOldestScope();
        }
    }

    void remove(Scope scope, String id) {
        scopes.computeIfPresent(scope, (same, values) -> {
            freeBytes += size(id, values.remove(id));
            return values.isEmpty() ? null : values;
        });
    }

    private void dropOldestScope() {
        var oldest = scopes.values().iterator();
        oldest.next().forEach((id, value) -> freeBytes += size(id, value));
        oldest.remove();
    }

    private static long size(String id, byte @Nullable [] value) {
        return value == null ? 0 : OVERHEAD_BYTES + id.length() + value.length;
    }
}
