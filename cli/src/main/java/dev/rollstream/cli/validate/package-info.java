/** Asks a cluster whether it would take a rollout, before it is applied. */
@NullMarked
package dev.rollstream.cli.validate;

import org.jspecify.annotations.NullMarked;
