/** Translates between the core's own records and the Avro types of topics and stores. */
@NullMarked
package dev.rollstream.orchestrator.wire;

import org.jspecify.annotations.NullMarked;
