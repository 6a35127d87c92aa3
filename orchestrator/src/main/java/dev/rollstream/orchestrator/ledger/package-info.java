/** Turns observations that are late, repeated, reordered or missing into one exact series of changes. */
@NullMarked
package dev.rollstream.orchestrator.ledger;

import org.jspecify.annotations.NullMarked;
