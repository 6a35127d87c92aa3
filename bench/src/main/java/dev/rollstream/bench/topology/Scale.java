package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One orchestrator's time and memory for the estate, and then for ten times as many rollouts, servers and events. */
public final class Scale {
    private static final int FACTOR = 10;

    /** A backlog gives each fleet the same number of events, so that a decision is shared by as many. */
    private static final int EVENTS_PER_FLEET = 100;

    private record Cost(double seconds, double cpuSeconds, double heapMib, double residentMib) {}

    private Scale() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        try (var installation = new Installation(lab, "scale", Installation.PARTITIONS);
                var feed = new Feed(installation)) {
            Program orchestrator = installation.service("orchestrator", "orchestrator");
            List<BenchFleet> fleets = new ArrayList<>(Throughput.addEstate(feed, sizes));
            // The first backlogs are slow while the JVM compiles.
            Throughput.play(feed, fleets, 3L * EVENTS_PER_FLEET * fleets.size());
            feed.release(orchestrator);
            Cost small = measure(feed, orchestrator, fleets);

            IntStream.range(sizes.rollouts(), FACTOR * sizes.rollouts())
                    .forEach(number -> fleets.add(feed.add("game-" + number, sizes.servers() / sizes.rollouts())));
            feed.release(orchestrator);
            Cost large = measure(feed, orchestrator, fleets);
            Folding.verify(installation, feed, fleets);

            Report.table(
                    "Scale: a backlog of " + EVENTS_PER_FLEET + " events for each rollout",
                    "",
                    "Seconds",
                    "CPU, s",
                    "Live heap, MiB",
                    "Peak resident, MiB");
            row(sizes.estate(), small);
            row(FACTOR + " times as many", large);
            Report.row(
                    "Ratio",
                    Report.ratio(large.seconds(), small.seconds()),
                    Report.ratio(large.cpuSeconds(), small.cpuSeconds()),
                    Report.ratio(large.heapMib(), small.heapMib()),
                    Report.ratio(large.residentMib(), small.residentMib()));
        }
    }

    private static Cost measure(Feed feed, Program orchestrator, List<BenchFleet> fleets) throws Exception {
        Throughput.play(feed, fleets, (long) EVENTS_PER_FLEET * fleets.size());
        Feed.Cost cost = feed.release(orchestrator);
        return new Cost(cost.seconds(), cost.cpuSeconds(), orchestrator.liveHeapMib(), orchestrator.peakResidentMib());
    }

    private static void row(String name, Cost cost) {
        Report.row(
                name,
                Report.tenths(cost.seconds()),
                Report.tenths(cost.cpuSeconds()),
                Report.whole(cost.heapMib()),
                Report.whole(cost.residentMib()));
    }
}
