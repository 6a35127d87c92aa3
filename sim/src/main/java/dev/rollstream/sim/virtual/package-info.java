/** The model on a virtual clock: one thread, no I/O, and the same run for the same seed. */
@NullMarked
package dev.rollstream.sim.virtual;

import org.jspecify.annotations.NullMarked;
