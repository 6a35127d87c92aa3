/**
 * Polls NodeRollouts' Auto Scaling groups, and joins each with its Nodes and what runs on them. The join and the poller
 * have no thread, clock or I/O of their own, so a simulation can drive them.
 */
@NullMarked
package dev.rollstream.ingest.group;

import org.jspecify.annotations.NullMarked;
