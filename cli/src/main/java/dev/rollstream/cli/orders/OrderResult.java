package dev.rollstream.cli.orders;

import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.OperatorOrder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What came of an order for one rollout.
 *
 * @param label the rollout and its place, for people
 * @param order as the orchestrator will read it, if one was written
 */
record OrderResult(
        Verdict verdict,
        String message,
        String label,
        @Nullable String cluster,
        @Nullable String context,
        String namespace,
        String name,
        @Nullable OperatorOrder order) {
    enum Verdict {
        GIVEN,
        UNCHANGED,
        REFUSED,
        /** One of several rollouts could not be reached. */
        FAILED
    }

    static OrderResult of(
            Verdict verdict, String message, Namespace namespace, FleetRollout rollout, @Nullable OperatorOrder order) {
        return new OrderResult(
                verdict,
                message,
                namespace.label(rollout),
                Namespace.clusterOf(rollout).orElse(null),
                namespace.context(),
                namespace.name(),
                rollout.getMetadata().getName(),
                order);
    }

    static OrderResult failed(RolloutKey key, String why) {
        return new OrderResult(
                Verdict.FAILED, why, key.placedName(), key.cluster(), null, key.namespace(), key.name(), null);
    }

    boolean succeeded() {
        return verdict == Verdict.GIVEN || verdict == Verdict.UNCHANGED;
    }

    String line(String verb) {
        return switch (verdict) {
            case GIVEN -> label + ": " + message;
            case UNCHANGED -> label + ": nothing to do: " + message;
            case REFUSED -> "cannot " + verb + " " + label + ": " + message;
            case FAILED -> message;
        };
    }

    ObjectNode json() {
        return Json.object()
                .put("verdict", verdict.name().toLowerCase(Locale.ROOT))
                .put("message", message)
                .put("cluster", cluster)
                .put("context", context)
                .put("namespace", namespace)
                .put("name", name)
                .putPOJO("order", order);
    }
}
