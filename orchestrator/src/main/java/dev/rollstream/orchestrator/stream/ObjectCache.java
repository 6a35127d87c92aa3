package dev.rollstream.orchestrator.stream;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a task's stored objects in the heap, since each event reads one, and RocksDB's read was a sixth of its cost.
 * Kafka Streams' own cache is a sorted tree that holds writes back. When it is full, the oldest object goes.
 */
final class ObjectCache {
    /** The map's node, and the headers of the key and the value. */
    private static final int OVERHEAD_BYTES = 110;

    private final Map<String, byte[]> values = new LinkedHashMap<>();
    private long freeBytes;

    ObjectCache(long capacityBytes) {
        freeBytes = capacityBytes;
    }

    byte @Nullable [] get(String key) {
        return values.get(key);
    }

    void put(String key, byte[] value) {
        freeBytes += size(key, values.put(key, value)) - size(key, value);
        while (freeBytes < 0) {
            remove(values.keySet().iterator().next());
        }
    }

    void remove(String key) {
        freeBytes += size(key, values.remove(key));
    }

    private static long size(String key, byte @Nullable [] value) {
        return value == null ? 0 : OVERHEAD_BYTES + key.length() + value.length;
    }
}
