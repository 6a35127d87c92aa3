/** Shows what a node rollout would do, before there is one. */
@NullMarked
package dev.rollstream.cli.plan;

import org.jspecify.annotations.NullMarked;
