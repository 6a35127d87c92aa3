package dev.rollstream.cli.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.OrderLabels;
import dev.rollstream.kubernetes.Orders;
import dev.rollstream.schemas.avro.OperatorOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The metadata that carries an order. Full annotations must not stop an abort, and what fills them is not ours to remove.
 *
 * @param order less what there was no room for
 * @param loss says what that was, and is otherwise empty
 * @param metadata a merge patch
 */
record OrderMarks(OperatorOrder order, String loss, ObjectNode metadata) {
    /** Kubernetes' limit for the keys and values of one object's annotations together. */
    private static final int MOST_ANNOTATION_BYTES = 256 << 10;

    private static final String FULL = "; the annotations are full, so there was no room for ";

    static OrderMarks of(FleetRollout rollout, OperatorOrder order) {
        ObjectNode metadata = JsonNodeFactory.instance.objectNode();
        OrderLabels.keysOn(rollout, order.getVerb())
                .forEach(key -> metadata.withObjectProperty("labels").putNull(key));
        OperatorOrder brief = Orders.signed(order, order.getBy(), "");
        OperatorOrder fitting = Stream.of(order, brief)
                .filter(form -> fits(rollout, form))
                .findFirst()
                .orElse(null);
        if (fitting == null) {
            OrderLabels.write(order).forEach(metadata.withObjectProperty("labels")::put);
            return new OrderMarks(OrderLabels.asRead(order), FULL + "your name or a reason", metadata);
        }
        metadata.putObject("annotations").put(Orders.annotation(order.getVerb()), Orders.write(fitting));
        return new OrderMarks(fitting, fitting.equals(order) ? "" : FULL + "the reason", metadata);
    }

    private static boolean fits(FleetRollout rollout, OperatorOrder order) {
        Map<String, String> annotations =
                new HashMap<>(Objects.requireNonNullElse(rollout.getMetadata().getAnnotations(), Map.of()));
        annotations.put(Orders.annotation(order.getVerb()), Orders.write(order));
        return annotations.entrySet().stream()
                        .mapToLong(entry -> (entry.getKey() + entry.getValue()).getBytes(UTF_8).length)
                        .sum()
                <= MOST_ANNOTATION_BYTES;
    }
}
