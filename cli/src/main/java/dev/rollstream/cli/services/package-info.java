/** Wires the services, and runs them until the process is told to stop. */
@NullMarked
package dev.rollstream.cli.services;

import org.jspecify.annotations.NullMarked;
