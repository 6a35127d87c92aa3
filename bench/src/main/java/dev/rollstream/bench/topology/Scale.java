package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * An orchestrator's time and memory for the estate, beside another's for ten times as many rollouts, servers and events.
 * The two take turns with the same number of events, so both meet the machine's changes of speed, and their own
 * collections and compactions.
 */
public final class Scale {
    private static final int FACTOR = 10;
    private static final int ROUNDS = 3;

    /** For both sizes. A sixth of it is the orchestrator's cache of objects. */
    private static final String HEAP = "-Xmx4g";

    private static final int EVENTS_PER_FLEET = 100;

    private record Cost(
            double seconds, double streamsCpuSeconds, double cpuSeconds, double heapMib, double residentMib) {}

    private static final class Estate {
        private final Installation installation;
        private final Feed feed;
        private final Program orchestrator;
        private final List<BenchFleet> fleets;
        private final List<Feed.Cost> costs = new ArrayList<>();

        Estate(Installation installation, Feed feed, int rollouts, int serversEach) throws Exception {
            this.installation = installation;
            this.feed = feed;
            orchestrator = installation.service("orchestrator", "orchestrator");
            fleets = Throughput.addEstate(feed, rollouts, serversEach);
            feed.release(orchestrator);
        }

        /** Each fleet's events come together. Spread over a backlog that lasts ten times as long, they would take more decisions. */
        void holdBacklog() {
            fleets.forEach(fleet -> Throughput.play(feed, List.of(fleet), EVENTS_PER_FLEET));
        }

        void releaseBacklog() throws Exception {
            costs.add(feed.release(orchestrator));
        }

        Cost meanCost() throws Exception {
            var cost = new Cost(
                    mean(Feed.Cost::seconds),
                    mean(Feed.Cost::streamsCpuSeconds),
                    mean(Feed.Cost::cpuSeconds),
                    orchestrator.liveHeapMib(),
                    orchestrator.peakResidentMib());
            Folding.verify(installation, feed, fleets);
            return cost;
        }

        private double mean(ToDoubleFunction<Feed.Cost> figure) {
            return costs.stream().mapToDouble(figure).average().orElseThrow();
        }
    }

    private Scale() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        int serversEach = sizes.servers() / sizes.rollouts();
        try (var smallTopics = new Installation(lab, "scale-small", Installation.PARTITIONS, List.of(HEAP));
                var largeTopics = new Installation(lab, "scale-large", Installation.PARTITIONS, List.of(HEAP));
                var smallFeed = new Feed(smallTopics);
                var largeFeed = new Feed(largeTopics)) {
            var large = new Estate(largeTopics, largeFeed, FACTOR * sizes.rollouts(), serversEach);
            var small = new Estate(smallTopics, smallFeed, sizes.rollouts(), serversEach);
            // The first backlogs are slow while the JVMs compile.
            playRound(small, large);
            small.costs.clear();
            large.costs.clear();
            for (int round = 0; round < ROUNDS; round++) {
                playRound(small, large);
            }
            report(sizes, small.meanCost(), large.meanCost());
        }
    }

    /** While its next backlog is being sent, the large one finishes what the last has left it to do. */
    private static void playRound(Estate small, Estate large) throws Exception {
        large.holdBacklog();
        for (int backlog = 0; backlog < FACTOR; backlog++) {
            small.holdBacklog();
            small.releaseBacklog();
        }
        large.releaseBacklog();
    }

    private static void report(Sizes sizes, Cost small, Cost large) {
        Report.table(
                "Scale: the mean of backlogs of " + EVENTS_PER_FLEET + " events for each rollout",
                "",
                "Seconds",
                "Stream thread's CPU, s",
                "All CPU, s",
                "Live heap, MiB",
                "Peak resident, MiB");
        row(sizes.estate(), small);
        row(FACTOR + " times as many", large);
        Report.row(
                "Ratio",
                Report.ratio(large.seconds(), small.seconds()),
                Report.ratio(large.streamsCpuSeconds(), small.streamsCpuSeconds()),
                Report.ratio(large.cpuSeconds(), small.cpuSeconds()),
                Report.ratio(large.heapMib(), small.heapMib()),
                Report.ratio(large.residentMib(), small.residentMib()));
    }

    private static void row(String name, Cost cost) {
        Report.row(
                name,
                Report.hundredths(cost.seconds()),
                Report.hundredths(cost.streamsCpuSeconds()),
                Report.hundredths(cost.cpuSeconds()),
                Report.whole(cost.heapMib()),
                Report.whole(cost.residentMib()));
    }
}
