/** The real services and broker at work on a simulated cluster, for someone to watch. */
@NullMarked
package dev.rollstream.cli.demo;

import org.jspecify.annotations.NullMarked;
