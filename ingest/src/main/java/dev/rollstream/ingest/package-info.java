/** The ingest service: Kubernetes watches on one side, Kafka on the other. */
@NullMarked
package dev.rollstream.ingest;

import org.jspecify.annotations.NullMarked;
