/** What the services share: Kafka sessions and their supervision, health and metrics. */
@NullMarked
package dev.rollstream.runtime;

import org.jspecify.annotations.NullMarked;
