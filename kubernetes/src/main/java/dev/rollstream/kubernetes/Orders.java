package dev.rollstream.kubernetes;

import dev.rollstream.core.fleet.view.Order;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Operators' orders, as annotations on a FleetRollout: {@code rollstream.dev/<verb>} holds the latest of that verb, as
 * JSON. They are no part of a manifest, so applying one again leaves them alone. One that does not fit is in {@link OrderLabels}.
 */
public final class Orders {
    /** Of a reason, and of a user's name. */
    public static final int LONGEST_TEXT = 255;

    static final String UNKNOWN_USER = "an unknown user";

    private Orders() {}

    public static String annotation(OrderVerb verb) {
        return "rollstream.dev/" + verb.name().toLowerCase(Locale.ROOT);
    }

    public static String write(OperatorOrder order) {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("serial", order.getSerial())
                .put("revision", order.getRevision())
                .put("by", order.getBy())
                .put("reason", order.getReason());
        Optional.ofNullable(order.getStep()).ifPresent(step -> json.put("step", step));
        Optional.ofNullable(order.getToRevision()).ifPresent(revision -> json.put("toRevision", revision));
        if (!order.getProtocols().isEmpty()) {
            // The chart's admission policy takes only flat objects, and no label's value has a comma.
            json.put("protocols", String.join(",", order.getProtocols()));
        }
        return json.toString();
    }

    /** The same order, with this name and reason. */
    public static OperatorOrder signed(OperatorOrder order, String by, String reason) {
        return new OperatorOrder(
                order.getSerial(),
                order.getVerb(),
                order.getRevision(),
                by,
                reason,
                order.getStep(),
                order.getToRevision(),
                order.getProtocols());
    }

    /** By serial. An annotation that is no order is left out, so that it stops neither the fleet nor other orders. */
    public static List<OperatorOrder> read(FleetRollout rollout) {
        return Stream.of(OrderVerb.values())
                .filter(verb -> verb != OrderVerb.UNKNOWN)
                .flatMap(verb -> Stream.of(
                        parse(verb, Marks.annotation(rollout, annotation(verb))), OrderLabels.read(rollout, verb))
                        .flatMap(Optional::stream)
                        .max(Comparator.comparingLong(OperatorOrder::getSerial))
                        .stream())
                .sorted(Comparator.comparingLong(OperatorOrder::getSerial))
                .toList();
    }

    private static Optional<OperatorOrder> parse(OrderVerb verb, String text) {
        JsonNode json;
        try {
            json = JsonMapper.shared().readTree(text);
        } catch (JacksonException notJson) {
            return Optional.empty();
        }
        long serial = json.path("serial").longValue(0);
        String revision = json.path("revision").stringValue("");
        JsonNode step = json.path("step");
        if (serial <= 0
                || revision.isEmpty()
                || (!step.isMissingNode() && step.intValue(Integer.MIN_VALUE) < Order.WAIT_FOR_LEADERS)) {
            return Optional.empty();
        }
        return Optional.of(new OperatorOrder(
                serial,
                verb,
                Reductions.word(revision),
                Reductions.cut(json.path("by").stringValue(UNKNOWN_USER), LONGEST_TEXT),
                Reductions.cut(json.path("reason").stringValue(""), LONGEST_TEXT),
                step.isMissingNode() ? null : step.intValue(0),
                json.path("toRevision").stringValueOpt().map(Reductions::word).orElse(null),
                Stream.of(json.path("protocols").stringValue("").split(",", -1))
                        .filter(protocol -> !protocol.isEmpty())
                        .limit(RecordedRelease.MOST_KEPT)
                        .map(Reductions::word)
                        .toList()));
    }
}
