/** Shows rollout-state, to people and to programs. */
@NullMarked
package dev.rollstream.cli.status;

import org.jspecify.annotations.NullMarked;
