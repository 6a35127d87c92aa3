/**
 * Checks a NodeRollout's commands against live reads, and applies them. There is no thread, clock or I/O here: the time
 * is an argument, and the world is {@link dev.rollstream.actuator.node.NodeCluster} and
 * {@link dev.rollstream.actuator.node.Cloud}, so a simulation runs the very code that production does.
 */
@NullMarked
package dev.rollstream.actuator.node;

import org.jspecify.annotations.NullMarked;
