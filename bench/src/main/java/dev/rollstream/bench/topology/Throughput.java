package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import dev.rollstream.bench.lab.TopicScan;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Events a second through the whole topology, beside those through a {@link PassThrough}. */
public final class Throughput {
    static final String TOPICS = "throughput";

    private static final int ROUNDS = 5;

    /** The medians of the rounds. */
    private record Rate(double eventsPerSecond, double cpuMicrosPerEvent) {}

    private Throughput() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        Rate bare;
        try (var installation = new Installation(lab, "passing", Installation.PARTITIONS);
                var feed = new Feed(installation)) {
            bare = measure(feed, PassThrough.start(installation), addEstate(feed, sizes), sizes);
            long[] passed = {0};
            KafkaSession session = installation.session();
            TopicScan.read(session, session.name(Topic.JOURNAL), record -> passed[0]++);
            Checks.require(passed[0] >= feed.changes() - 2L * sizes.rollouts(), "the pass-through lost records");
        }
        Rate ours = orchestrate(lab, TOPICS, 1, sizes);
        Rate twoThreads = orchestrate(lab, "threads", 2, sizes);
        Report.table("Throughput: " + sizes.estate(), "", "Events a second", "CPU µs an event");
        Report.row("rollstream", Report.whole(ours.eventsPerSecond()), Report.tenths(ours.cpuMicrosPerEvent()));
        Report.row("Pass-through", Report.whole(bare.eventsPerSecond()), Report.tenths(bare.cpuMicrosPerEvent()));
        Report.row(
                "Ratio",
                Report.ratio(ours.eventsPerSecond(), bare.eventsPerSecond()),
                Report.ratio(ours.cpuMicrosPerEvent(), bare.cpuMicrosPerEvent()));
        Report.row(
                "With two stream threads",
                Report.whole(twoThreads.eventsPerSecond()),
                Report.tenths(twoThreads.cpuMicrosPerEvent()));
        Report.row(
                "Ratio to one",
                Report.ratio(twoThreads.eventsPerSecond(), ours.eventsPerSecond()),
                Report.ratio(twoThreads.cpuMicrosPerEvent(), ours.cpuMicrosPerEvent()));
    }

    private static Rate orchestrate(Lab lab, String topics, int threads, Sizes sizes) throws Exception {
        Path config = Files.writeString(lab.resolve(topics + ".properties"), "num.stream.threads=" + threads);
        try (var installation = new Installation(lab, topics, Installation.PARTITIONS);
                var feed = new Feed(installation)) {
            Program orchestrator = installation.service(
                    "orchestrator", "orchestrator", Collector.of("orchestrator"), "--kafka-config=" + config);
            List<BenchFleet> fleets = addEstate(feed, sizes);
            Rate rate = measure(feed, orchestrator, fleets, sizes);
            Folding.verify(installation, feed, fleets);
            return rate;
        }
    }

    static List<BenchFleet> addEstate(Feed feed, Sizes sizes) {
        return addEstate(feed, sizes.rollouts(), sizes.servers() / sizes.rollouts());
    }

    static List<BenchFleet> addEstate(Feed feed, int rollouts, int serversEach) {
        return IntStream.range(0, rollouts)
                .mapToObj(number -> feed.add("game-" + number, serversEach))
                .toList();
    }

    /** The fleets take turns. */
    static void play(Feed feed, List<BenchFleet> fleets, long events) {
        for (long event = 0; event < events; event++) {
            feed.send(fleets.get((int) (event % fleets.size())).nextEvent());
        }
    }

    /** The first rounds are slow while the JVM compiles, and the median leaves them out. */
    private static Rate measure(Feed feed, Program reader, List<BenchFleet> fleets, Sizes sizes) throws Exception {
        feed.release(reader);
        int events = sizes.events() / ROUNDS;
        var rates = new Measurements();
        var costs = new Measurements();
        for (int round = 0; round < ROUNDS; round++) {
            play(feed, fleets, events);
            Feed.Cost cost = feed.release(reader);
            rates.add(events / cost.seconds());
            costs.add(cost.cpuSeconds() * 1e6 / events);
            Report.progress("%s: %.0f events a second, %.1f us each"
                    .formatted(reader.name(), events / cost.seconds(), cost.cpuSeconds() * 1e6 / events));
        }
        return new Rate(rates.median(), costs.median());
    }
}
