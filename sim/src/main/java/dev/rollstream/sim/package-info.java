/** A simulated cluster for the demo and for end-to-end tests. */
@NullMarked
package dev.rollstream.sim;

import org.jspecify.annotations.NullMarked;
