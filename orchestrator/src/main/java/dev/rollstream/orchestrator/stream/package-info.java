/** The Kafka Streams topology, which runs an engine for each partition. */
@NullMarked
package dev.rollstream.orchestrator.stream;

import org.jspecify.annotations.NullMarked;
