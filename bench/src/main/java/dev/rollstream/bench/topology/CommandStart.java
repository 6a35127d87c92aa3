package dev.rollstream.bench.topology;

import dev.rollstream.bench.estate.BenchFleet;
import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Measurements;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands from start to exit, through the launcher that {@code ./rollstream} has built, beside another launcher. */
public final class CommandStart {
    private static final int RUNS = 9;
    private static final double MILLIS_PER_TICK = 10;

    private record Cost(Measurements millis, Measurements cpuMillis) {
        Cost() {
            this(new Measurements(), new Measurements());
        }
    }

    private CommandStart() {}

    /** With no {@code baseline}, that is the same build without its archive of classes. */
    public static void run(Lab lab, Sizes sizes, Path app, @Nullable Path baseline) throws Exception {
        Path ours = app.resolve("bin/rollstream");
        Path theirs = baseline == null ? withoutArchive(lab, app) : baseline;
        try (var installation = new Installation(lab, "commands", Installation.PARTITIONS);
                var feed = new Feed(installation)) {
            // It runs throughout, since without one `status` waits for a pulse.
            Program orchestrator = installation.service("orchestrator", "orchestrator");
            List<BenchFleet> fleets = Throughput.addEstate(feed, sizes.withSmallEstate());
            feed.release(orchestrator);
            Folding.verify(installation, feed, fleets);
            Report.table(
                    "Commands: the median of " + RUNS + " runs",
                    "",
                    "ms",
                    "Baseline, ms",
                    "Ratio",
                    "CPU, ms",
                    "Baseline's CPU, ms",
                    "Ratio");
            compare(lab, ours, theirs, List.of("--help"), "Usage:");
            List<String> status = new ArrayList<>(List.of("status"));
            status.addAll(installation.kafkaFlags());
            compare(lab, ours, theirs, status, fleets.get(0).name());
        }
    }

    /** The two take turns, so that both meet the same load. */
    private static void compare(Lab lab, Path ours, Path theirs, List<String> arguments, String expected)
            throws Exception {
        var cost = new Cost();
        var baseline = new Cost();
        for (int run = 0; run < RUNS; run++) {
            measure(lab, ours, arguments, expected, cost);
            measure(lab, theirs, arguments, expected, baseline);
        }
        Report.row(
                "`rollstream " + arguments.get(0) + "`",
                Report.whole(cost.millis().median()),
                Report.whole(baseline.millis().median()),
                Report.ratio(cost.millis().median(), baseline.millis().median()),
                Report.whole(cost.cpuMillis().median()),
                Report.whole(baseline.cpuMillis().median()),
                Report.ratio(cost.cpuMillis().median(), baseline.cpuMillis().median()));
    }

    private static void measure(Lab lab, Path launcher, List<String> arguments, String expected, Cost into)
            throws Exception {
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(arguments);
        double cpuBefore = childrensCpuMillis();
        long start = System.nanoTime();
        String output = lab.start("command", command).finish();
        into.millis().add(1000 * Report.secondsSince(start));
        into.cpuMillis().add(childrensCpuMillis() - cpuBefore);
        Checks.require(output.contains(expected), launcher + " did not print " + expected);
    }

    /** Of those that have ended, which is where a process's own time goes once it can no longer be asked. */
    private static double childrensCpuMillis() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(afterName[13]) + Long.parseLong(afterName[14])) * MILLIS_PER_TICK;
    }

    private static Path withoutArchive(Lab lab, Path app) throws IOException {
        Path lib = Files.createDirectories(lab.resolve("plain/lib"));
        try (Stream<Path> files = Files.list(app.resolve("lib"))) {
            for (Path jar :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar.toAbsolutePath());
            }
        }
        Path launcher = Files.createDirectories(lab.resolve("plain/bin")).resolve("rollstream");
        return Files.copy(app.resolve("bin/rollstream"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
    }
}
