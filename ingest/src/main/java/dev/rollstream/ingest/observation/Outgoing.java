package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Observation;
import org.jspecify.annotations.Nullable;

/**
 * A record for the topic of its value's kind.
 *
 * @param partition set for a heartbeat; any other record goes where its key says
 */
public record Outgoing(
        RolloutKey key, Observation value, @Nullable Integer partition) {}
