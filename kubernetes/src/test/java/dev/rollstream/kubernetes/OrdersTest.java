package dev.rollstream.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrdersTest {
    private static final OperatorOrder PAUSE =
            new OperatorOrder(7L, OrderVerb.PAUSE, "abc", "ops", "", null, null, List.of());

    @Test
    void ordersComeBackAsTheyWereWrittenAndBySerial() {
        var undo = new OperatorOrder(
                2L, OrderVerb.UNDO, "abc", "ops", "\"lag\", in 東京\nand {more}", null, "def", List.of());
        var promote = new OperatorOrder(
                9L, OrderVerb.PROMOTE, "abc", "system:serviceaccount:ci:deploy", "", 0, null, List.of());

        assertThat(read(Map.of(
                        "promote", Orders.write(promote), "pause", Orders.write(PAUSE), "undo", Orders.write(undo))))
                .containsExactly(undo, PAUSE, promote);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "true",
                "now please",
                "[]",
                "{\"serial\": 1",
                "{\"serial\": 1}",
                "{\"serial\": 0, \"revision\": \"abc\"}",
                "{\"serial\": \"1\", \"revision\": \"abc\"}",
                "{\"serial\": 1e99, \"revision\": \"abc\"}",
                "{\"serial\": 1, \"revision\": \"abc\", \"step\": -2}",
                "{\"serial\": 1, \"revision\": \"abc\", \"step\": \"two\"}"
            })
    void anAnnotationThatIsNoOrderStopsNoOther(String text) {
        assertThat(read(Map.of("promote", text, "pause", Orders.write(PAUSE)))).containsExactly(PAUSE);
    }

    @Test
    void anOrderThatWasWrittenByHandNeedsNoNameAndHasItsReasonCut() {
        String text = "{\"serial\": 1, \"revision\": \"abc\", \"reason\": \"" + "x".repeat(10_000) + "\"}";

        assertThat(read(Map.of("abort", text))).singleElement().satisfies(order -> {
            assertThat(order.getBy()).isEqualTo("an unknown user");
            assertThat(order.getReason()).startsWith("xxx").hasSizeLessThanOrEqualTo(Orders.LONGEST_TEXT + 3);
        });
    }

    @Test
    void labelsHoldAllOfAnOrderButItsNameAndReasonAndTheLaterOfTwoCounts() {
        var promote = new OperatorOrder(8L, OrderVerb.PROMOTE, "abc", "a@b", "why", -1, null, List.of());
        var undo = new OperatorOrder(9L, OrderVerb.UNDO, "abc", "a@b", "", null, "def", List.of());
        var close = new OperatorOrder(10L, OrderVerb.CLOSE, "abc", "a@b", "", null, null, List.of("v1.2", "3"));
        var earlier = new OperatorOrder(2L, OrderVerb.PAUSE, "abc", "a@b", "", null, null, List.of());
        var metadata = new ObjectMetaBuilder()
                .addToAnnotations("rollstream.dev/pause", Orders.write(PAUSE))
                .addToLabels("abort.rollstream.dev/serial", "soon")
                .addToLabels("abort.rollstream.dev/revision", "abc");
        List.of(promote, undo, close, earlier).forEach(order -> metadata.addToLabels(OrderLabels.write(order)));
        var rollout = new FleetRollout();
        rollout.setMetadata(metadata.build());

        assertThat(rollout.getMetadata().getLabels().values()).allMatch(value -> value.matches("\\w([-.\\w]*\\w)?"));
        assertThat(Orders.read(rollout))
                .containsExactly(
                        PAUSE, OrderLabels.asRead(promote), OrderLabels.asRead(undo), OrderLabels.asRead(close));
    }

    private static List<OperatorOrder> read(Map<String, String> byVerb) {
        var metadata = new ObjectMetaBuilder();
        byVerb.forEach((verb, text) -> metadata.addToAnnotations("rollstream.dev/" + verb, text));
        var rollout = new FleetRollout();
        rollout.setMetadata(metadata.build());
        return Orders.read(rollout);
    }
}
