/** Decides what to publish, and in what order. It has no thread, clock or I/O, so a simulation can drive it. */
@NullMarked
package dev.rollstream.ingest.observation;

import org.jspecify.annotations.NullMarked;
