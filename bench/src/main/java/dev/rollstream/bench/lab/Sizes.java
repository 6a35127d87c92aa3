package dev.rollstream.bench.lab;

import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** How large and how long the benchmarks are. */
public final class Sizes {
    @Option(names = "--rollouts", paramLabel = "N", description = "Rollouts in the estate. Default: ${DEFAULT-VALUE}.")
    private int rollouts = 1_000;

    @Option(
            names = "--servers",
            paramLabel = "N",
            description = "Servers in the estate, and in the largest fleet of growth. Default: ${DEFAULT-VALUE}.")
    private int servers = 100_000;

    @Option(
            names = "--events",
            paramLabel = "N",
            description =
                    "Events in a run of throughput or growth, and in the journal of replay. Default: ${DEFAULT-VALUE}.")
    private int events = 1_000_000;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "The length of a measurement of reaction, isolation or idle. Default: ${DEFAULT-VALUE}.")
    private int seconds = 15;

    @Option(names = "--minutes", paramLabel = "N", description = "The length of churn. Default: ${DEFAULT-VALUE}.")
    private int minutes = 20;

    public Optional<String> problem() {
        if (rollouts < 1 || seconds < 1 || minutes < 1) {
            return Optional.of("--rollouts, --seconds and --minutes must be at least 1");
        } else if (servers < Math.max(100, 10L * rollouts)) {
            return Optional.of("--servers must be at least 100, and 10 for each rollout");
        }
        return events < 1_000 ? Optional.of("--events must be at least 1000") : Optional.empty();
    }

    /** The same lengths, with 10 rollouts and 1,000 servers. */
    public Sizes withSmallEstate() {
        var small = new Sizes();
        small.rollouts = 10;
        small.servers = 1_000;
        small.events = events;
        small.seconds = seconds;
        small.minutes = minutes;
        return small;
    }

    public int rollouts() {
        return rollouts;
    }

    public int servers() {
        return servers;
    }

    public int events() {
        return events;
    }

    public Duration measurement() {
        return Duration.ofSeconds(seconds);
    }

    public Duration churn() {
        return Duration.ofMinutes(minutes);
    }

    public String estate() {
        return Report.whole(rollouts) + " rollouts and " + Report.whole(servers) + " servers";
    }
}
