package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** What complete rollouts cost while nothing happens. */
public final class Idle {
    /** Until partitions count as quiet. */
    private static final Duration SETTLING = Duration.ofSeconds(70);

    /** A twelfth of the period of digests, and so a twelfth of the digests. */
    private static final Duration SHORTEST_REST = Duration.ofSeconds(145);

    private static final String KAFKAS_OWN = "__";
    private static final double MB = 1e6;

    /** Totals since the start. */
    private record Usage(
            long nanos, long writes, double cpuSeconds, Map<String, Long> bytes, Map<String, Long> kafkasOwnBytes) {
        static Usage of(Lab lab, Pipeline pipeline) throws Exception {
            double cpuSeconds = 0;
            for (Program service : pipeline.services) {
                cpuSeconds += service.cpuSeconds();
            }
            return new Usage(
                    System.nanoTime(),
                    pipeline.cluster.writes(),
                    cpuSeconds,
                    pipeline.installation.bytesByTopic(),
                    lab.bytesByTopic(KAFKAS_OWN));
        }
    }

    private Idle() {}

    public static void run(Lab lab, Pipeline pipeline, Sizes sizes) throws Exception {
        pipeline.awaitEstate(
                "to be stable",
                state -> state.getFleet() != null && state.getFleet().getStableRevision() != null);
        pipeline.awaitRest();
        Thread.sleep(SETTLING.toMillis());
        Usage start = Usage.of(lab, pipeline);
        Checks.require(start.writes() >= sizes.rollouts(), "some rollouts have no status");
        Thread.sleep(Math.max(SHORTEST_REST.toMillis(), sizes.measurement().toMillis()));
        Usage end = Usage.of(lab, pipeline);
        pipeline.awaitEstate("to be fresh", state -> state.getFresh());

        double seconds = (end.nanos() - start.nanos()) / 1e9;
        double perDay = Duration.ofDays(1).toSeconds() / seconds;
        Report.table("Idle: " + sizes.estate(), "", "In " + Report.whole(seconds) + " s", "In a day");
        long writes = end.writes() - start.writes();
        Report.row("Kubernetes writes", Report.whole(writes), Report.whole(writes * perDay));
        double cpuSeconds = end.cpuSeconds() - start.cpuSeconds();
        Report.row("Services' CPU, s", Report.tenths(cpuSeconds), Report.whole(cpuSeconds * perDay));
        Map<String, Long> grown = growth(start.bytes(), end.bytes());
        grown.forEach((topic, bytes) -> reportBytes("`" + topic + "`", bytes, perDay));
        reportBytes(
                "All of rollstream's topics",
                grown.values().stream().mapToLong(Long::longValue).sum(),
                perDay);
        growth(start.kafkasOwnBytes(), end.kafkasOwnBytes())
                .forEach((topic, bytes) -> reportBytes("Kafka's own `" + KAFKAS_OWN + topic + "`", bytes, perDay));
    }

    /** A topic that has been compacted meanwhile may have shrunk, and is left out. */
    private static Map<String, Long> growth(Map<String, Long> before, Map<String, Long> after) {
        Map<String, Long> grown = new TreeMap<>(after);
        grown.replaceAll((topic, bytes) -> bytes - before.getOrDefault(topic, 0L));
        grown.values().removeIf(bytes -> bytes <= 0);
        return grown;
    }

    private static void reportBytes(String name, long bytes, double perDay) {
        Report.row(name, Report.whole(bytes) + " bytes", Report.tenths(bytes * perDay / MB) + " MB");
    }
}
