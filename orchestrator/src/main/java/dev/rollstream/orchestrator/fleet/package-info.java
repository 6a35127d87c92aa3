/** The two pure functions that run a fleet rollout, {@link dev.rollstream.orchestrator.fleet.Summary#fold} and {@link dev.rollstream.orchestrator.fleet.Decider#decide}. They have no Kafka, clock or I/O in them. */
@NullMarked
package dev.rollstream.orchestrator.fleet;

import org.jspecify.annotations.NullMarked;
