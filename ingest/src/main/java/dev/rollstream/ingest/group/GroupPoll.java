package dev.rollstream.ingest.group;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.GroupState;
import java.time.Instant;

/**
 * What one poll found for one rollout.
 *
 * @param version {@code began} in milliseconds, or more if the clock was set back
 */
public record GroupPoll(RolloutKey key, String group, Instant began, long version, GroupState state) {}
