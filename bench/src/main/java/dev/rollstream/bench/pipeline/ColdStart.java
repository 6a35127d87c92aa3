package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.time.Duration;
import java.util.List;

/**
 * The {@link Reaction} of services that have just started, beside that of the same services when they were warm. The
 * estate is small, since reading a large one warms a JVM. The warm figure comes first, so that the broker and the stand-in
 * for the API server are warm for both, as a real cluster's are.
 */
public final class ColdStart {
    private static final int COLD_SPANS = 4;

    private ColdStart() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        Sizes small = sizes.withSmallEstate();
        Duration span = sizes.measurement();
        try (var pipeline = new Pipeline(lab, "cold", small, Collector::of)) {
            FleetsInRelease releases = FleetsInRelease.spread(
                    pipeline,
                    "cold",
                    span.multipliedBy(Reaction.WARM_UP_SPANS + 1 + COLD_SPANS).plusSeconds(1));
            releases.play(span.multipliedBy(Reaction.WARM_UP_SPANS));
            Measurements warm = releases.play(span);

            pipeline.installation.stopPrograms();
            long start = System.nanoTime();
            pipeline.startServices(Collector::of);
            releases.replaceOneInEach();
            double secondsToStart = Report.secondsSince(start);
            List<Measurements> cold = releases.play(span, COLD_SPANS);

            Report.table(
                    "Cold start: " + FleetsInRelease.EVENTS_PER_SECOND + " events a second, beside " + small.estate()
                            + ". Every release had moved " + Report.whole(secondsToStart) + " s after the start.",
                    "",
                    "Median, ms",
                    "Ratio",
                    "99th percentile, ms",
                    "Ratio");
            row("Warm", warm, warm);
            long seconds = span.toSeconds();
            row("The first " + COLD_SPANS * seconds + " s", Measurements.of(cold), warm);
            for (int number = 0; number < COLD_SPANS; number++) {
                row("From " + number * seconds + " to " + (number + 1) * seconds + " s", cold.get(number), warm);
            }
        }
    }

    private static void row(String name, Measurements millis, Measurements warm) {
        Report.row(
                name,
                Report.whole(millis.median()),
                Report.ratio(millis.median(), warm.median()),
                Report.whole(millis.percentile(99)),
                Report.ratio(millis.percentile(99), warm.percentile(99)));
    }
}
