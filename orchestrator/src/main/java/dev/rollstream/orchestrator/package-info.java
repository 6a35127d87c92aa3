/** The orchestrator service: folds events into state stores, decides, and emits commands and state. */
@NullMarked
package dev.rollstream.orchestrator;

import org.jspecify.annotations.NullMarked;
