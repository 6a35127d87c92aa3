package dev.rollstream.bench;

import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.bench.lab.Sizes;
import dev.rollstream.bench.pipeline.ColdStart;
import dev.rollstream.bench.pipeline.Failover;
import dev.rollstream.bench.pipeline.HeapUse;
import dev.rollstream.bench.pipeline.Idle;
import dev.rollstream.bench.pipeline.Isolation;
import dev.rollstream.bench.pipeline.JournalDisk;
import dev.rollstream.bench.pipeline.Pauses;
import dev.rollstream.bench.pipeline.Pipeline;
import dev.rollstream.bench.pipeline.Reaction;
import dev.rollstream.bench.topology.CommandStart;
import dev.rollstream.bench.topology.Growth;
import dev.rollstream.bench.topology.Replaying;
import dev.rollstream.bench.topology.Scale;
import dev.rollstream.bench.topology.Throughput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(name = "bench/run", description = "Run benchmarks, and print their figures as Markdown. It needs Linux.")
public final class Bench implements Callable<Integer> {
    /** In the order in which they run. */
    enum Name {
        THROUGHPUT,
        GROWTH,
        SCALE,
        REPLAY,
        COMMANDS,
        MEMORY,
        IDLE,
        CHURN,
        REACTION,
        ISOLATION,
        FAILOVER,
        PAUSES,
        START,
        DISK;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES}. Default: all but churn and disk.")
    private List<Name> names = new ArrayList<>();

    @Mixin
    private final Sizes sizes = new Sizes();

    @Option(names = "--app", hidden = true, description = "What ./rollstream has built. bench/run gives it.")
    private Path app = Path.of("target/app");

    @Option(
            names = "--baseline",
            paramLabel = "LAUNCHER",
            description = "Another build's bin/rollstream, for commands. Default: this one without its class archive.")
    private @Nullable Path baseline;

    @Option(names = "--profile", description = "Make a flight recording of each process, and keep it with the logs.")
    private boolean profile;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private @Nullable Pipeline pipeline;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        sizes.problem().ifPresent(problem -> {
            throw new ParameterException(new CommandLine(this), problem);
        });
        Path directory = Files.createTempDirectory("rollstream-bench");
        Report.progress("logs and data are in " + directory);
        Set<Name> chosen =
                names.isEmpty() ? EnumSet.complementOf(EnumSet.of(Name.CHURN, Name.DISK)) : EnumSet.copyOf(names);
        try (var lab = new Lab(directory, profile)) {
            for (Name name : chosen) {
                Report.progress(name.toString());
                run(name, lab);
            }
            closePipeline();
        }
        Report.progress("done");
        if (!profile) {
            Utils.delete(directory.toFile());
        }
        return 0;
    }

    private void run(Name name, Lab lab) throws Exception {
        switch (name) {
            case THROUGHPUT -> Throughput.run(lab, sizes);
            case GROWTH -> Growth.run(lab, sizes);
            case SCALE -> Scale.run(lab, sizes);
            case REPLAY -> Replaying.run(lab, sizes);
            case COMMANDS -> CommandStart.run(lab, sizes, app, baseline);
            case MEMORY -> HeapUse.atRest(pipeline(lab), sizes);
            case IDLE -> Idle.run(lab, pipeline(lab), sizes);
            case CHURN -> HeapUse.inChurn(pipeline(lab), sizes);
            case REACTION -> Reaction.run(lab, pipeline(lab), sizes);
            case ISOLATION -> Isolation.run(pipeline(lab), sizes);
            case FAILOVER -> Failover.run(pipeline(lab));
            case PAUSES -> {
                List<Double> ours = Pauses.longest(pipeline(lab), sizes);
                closePipeline();
                try (var serial = new Pipeline(lab, "serial", sizes, service -> Collector.SERIAL)) {
                    Pauses.report(ours, Pauses.longest(serial, sizes), sizes);
                }
            }
            case START -> {
                closePipeline();
                ColdStart.run(lab, sizes);
            }
            case DISK -> {
                closePipeline();
                JournalDisk.run(lab);
            }
        }
    }

    /** It takes long to start, so the benchmarks share it. */
    private Pipeline pipeline(Lab lab) throws Exception {
        if (pipeline == null) {
            pipeline = new Pipeline(lab, "estate", sizes, Collector::of);
        }
        return pipeline;
    }

    private void closePipeline() {
        if (pipeline != null) {
            pipeline.close();
            pipeline = null;
        }
    }
}
