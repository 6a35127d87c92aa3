/** The rollout arithmetic. Start at {@link dev.rollstream.orchestrator.plan.Budget} and {@link dev.rollstream.orchestrator.plan.Aim}. */
@NullMarked
package dev.rollstream.orchestrator.plan;

import org.jspecify.annotations.NullMarked;
