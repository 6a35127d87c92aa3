package dev.rollstream.cli.status;

import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.Orders;
import dev.rollstream.kubernetes.Revisions;
import dev.rollstream.kubernetes.TreeResource;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RollbackCause;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the API server held when a wait began. A status that has not caught up with it gives no verdict, and neither
 * does one of a later template.
 *
 * @param revision empty for a NodeRollout
 * @param wayBack the abort or undo of this template that was in force
 */
record AwaitedRelease(
        Goal goal,
        String uid,
        long generation,
        long lastOrder,
        String revision,
        @Nullable OperatorOrder wayBack) {
    record Finding(WaitResult verdict, String message) {}

    static AwaitedRelease of(TreeResource rollout, Goal goal) {
        String revision = revisionOf(rollout);
        long lastOrder = 0;
        OperatorOrder wayBack = null;
        for (OperatorOrder order :
                rollout instanceof FleetRollout fleet ? Orders.read(fleet) : List.<OperatorOrder>of()) {
            lastOrder = order.getSerial();
            if (order.getRevision().equals(revision)) {
                wayBack = switch (order.getVerb()) {
                    case ABORT -> order;
                    case UNDO -> revision.equals(order.getToRevision()) ? null : order;
                    case RESUME -> null;
                    case PAUSE, PROMOTE, CLOSE, UNKNOWN -> wayBack;
                };
            }
        }
        return new AwaitedRelease(
                goal, rollout.getMetadata().getUid(), rollout.generation(), lastOrder, revision, wayBack);
    }

    /** Null is a rollout that is gone. */
    Finding judge(@Nullable TreeResource rollout) {
        if (rollout == null
                || rollout.isMarkedForDeletion()
                || !uid.equals(rollout.getMetadata().getUid())) {
            return new Finding(WaitResult.SUPERSEDED, "the rollout has been deleted");
        }
        if (!revision.equals(revisionOf(rollout))) {
            return new Finding(
                    WaitResult.SUPERSEDED, "the template changed from " + revision + " to " + revisionOf(rollout));
        }
        JsonNode status = rollout.status();
        long observed = status.path("observedGeneration").longValue(0);
        if (observed >= generation && goal != Goal.ROLLBACK && status.hasNonNull("specProblem")) {
            return new Finding(
                    WaitResult.REFUSED,
                    "the spec cannot be used: " + status.path("specProblem").asString(""));
        }
        if (observed < generation || !isOfRevision(status)) {
            return new Finding(WaitResult.PENDING, "waiting for rollstream to see generation " + generation);
        }
        if (status.at("/release/lastOrder").longValue(0) < lastOrder) {
            return new Finding(WaitResult.PENDING, "waiting for rollstream to see order " + lastOrder);
        }
        String phase = status.path("phase").stringValue("");
        String message = phase + ": " + status.path("message").stringValue("");
        if (goal == Goal.ROLLBACK) {
            return judgeRollback(status, message);
        }
        if (status.hasNonNull("templateRefusal")) {
            return phase.equals(Phase.RolledBack.name())
                    ? new Finding(WaitResult.ROLLED_BACK, message)
                    : new Finding(
                            WaitResult.REFUSED,
                            "the template is refused: "
                                    + status.path("templateRefusal").asString(""));
        }
        return new Finding(
                phase.equals(Phase.RolledBack.name()) ? rejection(status) : progress(phase, status), message);
    }

    /** The template may have changed, and changed back, between two looks. */
    private boolean isOfRevision(JsonNode status) {
        String target = status.path("targetRevision").stringValue("");
        return revision.equals(status.at("/release/rollback/rejectedRevision").stringValue(target));
    }

    private Finding judgeRollback(JsonNode status, String message) {
        JsonNode rollback = status.at("/release/rollback");
        if (!rollback.isObject()) {
            return new Finding(WaitResult.SUPERSEDED, revision + " is not rolled back; " + message);
        }
        String ordered = wayBack == null ? null : wayBack.getToRevision();
        if (ordered != null && !ordered.equals(rollback.path("toRevision").stringValue(""))) {
            return isByOrder(rollback)
                    ? new Finding(
                            WaitResult.SUPERSEDED, "another order has ended the undo to " + ordered + "; " + message)
                    : new Finding(WaitResult.UNDO_FAILED, "the undo to " + ordered + " has failed; " + message);
        }
        if (status.hasNonNull("templateRefusal")) {
            return new Finding(
                    WaitResult.UNDO_FAILED,
                    "the template to go back to is refused: "
                            + status.path("templateRefusal").asString(""));
        }
        return new Finding(
                new Serving(status).targetHasTakenOver() ? WaitResult.RESTORED : WaitResult.PENDING, message);
    }

    /**
     * A wait that follows an abort or an undo lasts until that is done. It is still no success, since it may be that of
     * a release pipeline that has come late, or has applied the rejected template again.
     */
    private WaitResult rejection(JsonNode status) {
        boolean followsOrder = wayBack != null && isByOrder(status.at("/release/rollback"));
        return followsOrder && !new Serving(status).targetHasTakenOver()
                ? WaitResult.ROLLING_BACK
                : WaitResult.ROLLED_BACK;
    }

    private WaitResult progress(String phase, JsonNode status) {
        // A NodeRollout that is Draining still has outdated nodes.
        boolean fleet = !revision.isEmpty();
        boolean released = phase.equals(Phase.Complete.name())
                || (fleet && phase.equals(Phase.Draining.name()))
                || (fleet && phase.equals(Phase.Paused.name()) && servesAlone(status));
        if (goal == Goal.STABLE) {
            return released && isStable(status) ? WaitResult.STABLE : WaitResult.PENDING;
        }
        return released ? WaitResult.RELEASED : WaitResult.PENDING;
    }

    /** A pause hides the phase of a fleet that has no release to hold. */
    private boolean servesAlone(JsonNode status) {
        JsonNode release = status.path("release");
        boolean hasTheFleet = isStable(status) || release.has("bakingSince") || release.has("probationEndsAt");
        return hasTheFleet
                && !release.path("awaitingChecks").booleanValue(false)
                && new Serving(status).othersHaveNoIdleServer();
    }

    private boolean isStable(JsonNode status) {
        return revision.equals(status.path("stableRevision").stringValue(""));
    }

    private static boolean isByOrder(JsonNode rollback) {
        String cause = rollback.path("cause").stringValue("");
        return cause.equals(RollbackCause.Aborted.name()) || cause.equals(RollbackCause.Undone.name());
    }

    private static String revisionOf(TreeResource rollout) {
        return rollout instanceof FleetRollout fleet ? Revisions.of(fleet.template()) : "";
    }
}
