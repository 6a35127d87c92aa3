package dev.rollstream.ingest.observation;

import java.time.Instant;

/** How far a watch has come, and when the list that it follows began. */
record Position(long version, Instant listedAt) {
    Position advancedTo(long delivered) {
        return new Position(Math.max(version, delivered), listedAt);
    }
}
