package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Journal;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import dev.rollstream.cli.Rollstream;
import dev.rollstream.runtime.KafkaSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The command {@code replay}, in a heap far smaller than its journal, beside a {@link BareRead}. */
public final class Replaying {
    /** The launcher gives a command that ends soon only the quick compiler. */
    private static final List<String> FLAGS = List.of("-Xmx64m", "-XX:TieredStopAtLevel=1");

    private record Run(Program program, double seconds) {}

    private Replaying() {}

    public static void run(Lab lab, Sizes sizes) throws Exception {
        try (var full = new Installation(lab, Throughput.TOPICS, Installation.PARTITIONS);
                var empty = new Installation(lab, "empty", Installation.PARTITIONS)) {
            // The benchmark of throughput leaves a journal behind.
            long events = full.journalBytes() > 0 ? Journal.changes(full.session()) : record(full, sizes);
            Run bare = read(lab, full);
            Run ours = replay(lab, full);
            double bareStart = read(lab, empty).seconds();
            double ourStart = replay(lab, empty).seconds();

            long entries = Long.parseLong(bare.program().finish().strip());
            Checks.require(entries > events, "the journal lacks events");
            JsonNode total =
                    JsonMapper.shared().readTree(ours.program().finish()).path("total");
            Checks.requireEqual(
                    "replayed entries",
                    entries,
                    total.path("entries").asLong()
                            - total.path("withoutCheckpoint").asLong()
                            - total.path("otherVersion").asLong());

            Report.table(
                    "Replay: " + Report.whole(events) + " events in " + Report.whole(entries)
                            + " entries, with a heap of 64 MiB",
                    "",
                    "Seconds, with the JVM's start",
                    "Events a second",
                    "Events a second, without the start");
            row("`rollstream replay`", events, ours.seconds(), ourStart);
            row("Reading the topic", events, bare.seconds(), bareStart);
            Report.row(
                    "Ratio",
                    "",
                    Report.ratio(bare.seconds(), ours.seconds()),
                    Report.ratio(bare.seconds() - bareStart, ours.seconds() - ourStart));
        }
    }

    private static void row(String name, long events, double seconds, double start) {
        Report.row(
                name, Report.tenths(seconds), Report.whole(events / seconds), Report.whole(events / (seconds - start)));
    }

    private static Run read(Lab lab, Installation installation) throws IOException {
        KafkaSettings kafka = installation.session().settings();
        return time(
                lab,
                kafka.topicPrefix() + "read",
                BareRead.class,
                List.of(kafka.bootstrapServers(), kafka.registryUrl().toString(), kafka.topicPrefix()));
    }

    private static Run replay(Lab lab, Installation installation) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("replay", "--output=json"));
        arguments.addAll(installation.kafkaFlags());
        return time(lab, installation.session().settings().topicPrefix() + "command", Rollstream.class, arguments);
    }

    private static Run time(Lab lab, String name, Class<?> main, List<String> arguments) throws IOException {
        long start = System.nanoTime();
        Program program = lab.measured(name, Collector.SERIAL, FLAGS, main, arguments);
        program.awaitEnd();
        return new Run(program, Report.secondsSince(start));
    }

    /** Returns how many events the journal holds. */
    private static long record(Installation installation, Sizes sizes) throws Exception {
        try (var feed = new Feed(installation)) {
            Program orchestrator = installation.service("orchestrator", "orchestrator");
            List<BenchFleet> fleets = Throughput.addEstate(feed, sizes);
            Throughput.play(feed, fleets, sizes.events() - feed.changes());
            feed.release(orchestrator);
            installation.stopPrograms();
            return feed.changes();
        }
    }
}
