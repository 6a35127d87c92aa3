package dev.rollstream.schemas;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/** Keeps found schemas for good, and unknown ids briefly, so that a run of garbage cannot hammer the registry. */
public final class CachedSchemas implements WriterSchemas {
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(10);
    private static final int MOST_UNKNOWN = 1024;

    private final WriterSchemas source;
    private final InstantSource clock;
    private final Map<Integer, Schema> known = new HashMap<>();
    private final Map<Integer, Instant> unknownUntil = new LinkedHashMap<>();

    public CachedSchemas(WriterSchemas source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
    }

    @Override
    public synchronized Optional<Schema> find(int id) {
        if (known.containsKey(id)) {
            return Optional.of(known.get(id));
        }
        if (id < 0 || clock.instant().isBefore(unknownUntil.getOrDefault(id, Instant.MIN))) {
            return Optional.empty();
        }
        Optional<Schema> found = source.find(id);
        found.ifPresentOrElse(schema -> known.put(id, schema), () -> rememberUnknown(id));
        return found;
    }

    private void rememberUnknown(int id) {
        unknownUntil.put(id, clock.instant().plus(UNKNOWN_FOR));
        if (unknownUntil.size() > MOST_UNKNOWN) {
            unknownUntil.remove(unknownUntil.keySet().iterator().next());
        }
    }
}
