package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.util.ArrayList;
import java.util.List;

/** The longest pause of each service's collector, from a cold start through releases and a round of snapshots. */
public final class Pauses {
    private Pauses() {}

    /** In milliseconds, in the order of {@link Pipeline#SERVICES}. */
    public static List<Double> longest(Pipeline pipeline, Sizes sizes) throws Exception {
        FleetsInRelease releases = FleetsInRelease.spread(pipeline, "pauses", sizes.measurement());
        pipeline.fleets.forEach(fleet -> pipeline.askForSnapshots(fleet.name()));
        releases.play(sizes.measurement());
        List<Double> longest = new ArrayList<>();
        for (Program service : pipeline.services) {
            longest.add(service.longestPauseMillis());
        }
        return longest;
    }

    public static void report(List<Double> ours, List<Double> serial, Sizes sizes) {
        Report.table(
                "Pauses: the longest, at " + sizes.estate(),
                "",
                "The launcher's collector, ms",
                "The serial collector, ms",
                "Ratio");
        for (int service = 0; service < ours.size(); service++) {
            Report.row(
                    Pipeline.SERVICES.get(service),
                    Report.whole(ours.get(service)),
                    Report.whole(serial.get(service)),
                    Report.ratio(ours.get(service), serial.get(service)));
        }
    }
}
