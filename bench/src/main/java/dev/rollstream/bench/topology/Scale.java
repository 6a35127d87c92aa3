package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One orchestrator's time and memory for the estate, and then for ten times as many rollouts, servers and events. */
public final class Scale {
    private static final int FACTOR = 10;
    private static final int WARM_UP_ROUNDS = 5;
    private static final int ROUNDS = 3;

    /** For both sizes. A sixth of it is the orchestrator's cache of objects. */
    private static final String HEAP = "-Xmx4g";

    private static final int EVENTS_PER_FLEET = 100;

    private record Cost(double seconds, double cpuSeconds, double heapMib, double residentMib) {}

    private Scale() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        try (var installation = new Installation(lab, "scale", Installation.PARTITIONS, List.of(HEAP));
                var feed = new Feed(installation)) {
            Program orchestrator = installation.service("orchestrator", "orchestrator");
            List<BenchFleet> fleets = new ArrayList<>(Throughput.addEstate(feed, sizes));
            // The first backlogs are slow while the JVM compiles.
            measure(feed, orchestrator, fleets, WARM_UP_ROUNDS);
            Cost small = measure(feed, orchestrator, fleets, ROUNDS);

            IntStream.range(sizes.rollouts(), FACTOR * sizes.rollouts())
                    .forEach(number -> fleets.add(feed.add("game-" + number, sizes.servers() / sizes.rollouts())));
            feed.release(orchestrator);
            Cost large = measure(feed, orchestrator, fleets, ROUNDS);
            Folding.verify(installation, feed, fleets);

            Report.table(
                    "Scale: the median of " + ROUNDS + " backlogs of " + EVENTS_PER_FLEET + " events for each rollout",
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

    /** Each fleet's events come together. Spread over a backlog that lasts ten times as long, they would take more decisions. */
    private static Cost measure(Feed feed, Program orchestrator, List<BenchFleet> fleets, int rounds) throws Exception {
        var seconds = new Measurements();
        var cpuSeconds = new Measurements();
        for (int round = 0; round < rounds; round++) {
            fleets.forEach(fleet -> Throughput.play(feed, List.of(fleet), EVENTS_PER_FLEET));
            Feed.Cost cost = feed.release(orchestrator);
            seconds.add(cost.seconds());
            cpuSeconds.add(cost.cpuSeconds());
        }
        return new Cost(
                seconds.median(), cpuSeconds.median(), orchestrator.liveHeapMib(), orchestrator.peakResidentMib());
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
