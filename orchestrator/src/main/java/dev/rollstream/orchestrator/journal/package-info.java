/** Reads the journal back: replays its decisions, and tells its story. It knows no Kafka and no terminal. */
@NullMarked
package dev.rollstream.orchestrator.journal;

import org.jspecify.annotations.NullMarked;
