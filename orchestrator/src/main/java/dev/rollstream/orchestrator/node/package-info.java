/** The pure fold and decide of a node rollout. Start at {@link dev.rollstream.orchestrator.node.Replacement}, which is the life of one instance. */
@NullMarked
package dev.rollstream.orchestrator.node;

import org.jspecify.annotations.NullMarked;
