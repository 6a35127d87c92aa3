/**
 * Checks a fleet's commands against what the cluster holds, and applies them. There is no thread, clock or I/O here:
 * the time is an argument and the cluster is {@link dev.rollstream.actuator.fleet.FleetCluster}, so a simulation runs
 * the very code that production does.
 */
@NullMarked
package dev.rollstream.actuator.fleet;

import org.jspecify.annotations.NullMarked;
