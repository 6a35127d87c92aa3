package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.rollout.PlannedAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a release stands after a decision.
 *
 * @param awaited what its step, or its bake, waits for; empty while a step's share is still being filled
 * @param rollbackReason why it would be rolled back, were there a revision to go back to
 * @param heldByCrashes whether its crashed matches keep a target with players of its own from becoming stable
 * @param fetchActions what is to be done about fetch pods
 * @param wakeAt when time alone will next move it on
 */
public record ReleaseEvaluation(
        Situation situation,
        ReleaseState release,
        ReleaseReport report,
        List<String> awaited,
        @Nullable String rollbackReason,
        boolean heldByCrashes,
        List<PlannedAction> fetchActions,
        long wakeAt) {}
