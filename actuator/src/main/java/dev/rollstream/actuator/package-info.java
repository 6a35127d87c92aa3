/** The actuator service: takes commands from Kafka, runs each fleet's in turn, and reports what came of them. */
@NullMarked
package dev.rollstream.actuator;

import org.jspecify.annotations.NullMarked;
