/** A small Kubernetes API server in memory, on loopback. It serves what rollstream and the model send, and checks no schemas. */
@NullMarked
package dev.rollstream.sim.api;

import org.jspecify.annotations.NullMarked;
