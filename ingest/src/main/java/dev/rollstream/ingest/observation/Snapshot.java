package dev.rollstream.ingest.observation;

import dev.rollstream.schemas.avro.ObjectVersion;
import java.time.Instant;
import java.util.List;

/** One rollout's objects of one kind, exactly as they were at one version. */
record Snapshot(long version, Instant listedAt, List<ObjectVersion> members) {}
