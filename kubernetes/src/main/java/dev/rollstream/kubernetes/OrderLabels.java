package dev.rollstream.kubernetes;

import dev.rollstream.core.fleet.view.Order;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * An order that the annotations have no room for, as labels such as {@code abort.rollstream.dev/serial}. Labels have no
 * limit together, but one cannot hold a user's name or a reason.
 */
public final class OrderLabels {
    private static final String REASON = "given while the annotations were full";

    /** A label's value cannot begin with a minus. */
    private static final String LEADERS = "leaders";

    private OrderLabels() {}

    public static Map<String, String> write(OperatorOrder order) {
        String prefix = prefix(order.getVerb());
        Map<String, String> labels = new TreeMap<>();
        labels.put(prefix + "serial", Long.toString(order.getSerial()));
        labels.put(prefix + "revision", order.getRevision());
        Optional.ofNullable(order.getStep())
                .ifPresent(step ->
                        labels.put(prefix + "step", step == Order.WAIT_FOR_LEADERS ? LEADERS : step.toString()));
        Optional.ofNullable(order.getToRevision()).ifPresent(revision -> labels.put(prefix + "to-revision", revision));
        IntStream.range(0, order.getProtocols().size())
                .forEach(i -> labels.put(
                        prefix + "protocol-" + i, order.getProtocols().get(i)));
        return labels;
    }

    /** What is left of an order once it has been written as labels. */
    public static OperatorOrder asRead(OperatorOrder order) {
        return Orders.signed(order, Orders.UNKNOWN_USER, REASON);
    }

    public static List<String> keysOn(FleetRollout rollout, OrderVerb verb) {
        return labelsOf(rollout).keySet().stream()
                .filter(key -> key.startsWith(prefix(verb)))
                .toList();
    }

    public static boolean isKey(String label) {
        return label.contains(".rollstream.dev/");
    }

    static Optional<OperatorOrder> read(FleetRollout rollout, OrderVerb verb) {
        Map<String, String> labels = labelsOf(rollout);
        String prefix = prefix(verb);
        String serial = labels.get(prefix + "serial");
        String revision = labels.getOrDefault(prefix + "revision", "");
        String step = labels.get(prefix + "step");
        if (serial == null
                || !serial.matches("[1-9][0-9]{0,17}")
                || revision.isEmpty()
                || (step != null && !step.matches("[0-9]{1,9}|" + LEADERS))) {
            return Optional.empty();
        }
        return Optional.of(new OperatorOrder(
                Long.parseLong(serial),
                verb,
                revision,
                Orders.UNKNOWN_USER,
                REASON,
                Optional.ofNullable(step)
                        .map(text -> text.equals(LEADERS) ? Order.WAIT_FOR_LEADERS : Integer.parseInt(text))
                        .orElse(null),
                labels.get(prefix + "to-revision"),
                IntStream.range(0, RecordedRelease.MOST_KEPT)
                        .mapToObj(i -> labels.getOrDefault(prefix + "protocol-" + i, ""))
                        .filter(protocol -> !protocol.isEmpty())
                        .toList()));
    }

    private static String prefix(OrderVerb verb) {
        return verb.name().toLowerCase(Locale.ROOT) + ".rollstream.dev/";
    }

    private static Map<String, String> labelsOf(FleetRollout rollout) {
        return Objects.requireNonNullElse(rollout.getMetadata().getLabels(), Map.of());
    }
}
