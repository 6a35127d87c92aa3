package dev.rollstream.cli.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.services.Standalone;
import dev.rollstream.schemas.Topic;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.Stage;
import dev.rollstream.sim.kube.LiveFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures the journal on a real broker's disk, with the three services running against the simulated cluster. Its name
 * keeps it out of the ordinary run of tests: docs/audit.md has the command.
 */
class JournalDiskBenchmark {
    private static final int BUFFER = 100;
    private static final Duration A_MINUTE = Duration.ofMinutes(1);
    private static final Duration MATCH = Duration.ofSeconds(10);
    private static final Duration QUIET = Duration.ofSeconds(5);

    @TempDir
    Path data;

    @Test
    void measuresAnIdleFleetMatchesAndARelease() throws Exception {
        try (var cluster = new SimulatedCluster();
                var standalone = Standalone.start(cluster.client(), Standalone.Settings.onFreePorts(data, 1))) {
            cluster.apply(Files.readString(Path.of("../examples/autoscaled.yaml"))
                    .replace("bufferSize: 20", "bufferSize: " + BUFFER)
                    .replace("minReplicas: 20", "minReplicas: " + BUFFER)
                    .replace("maxReplicas: 200", "maxReplicas: 1000"));
            LiveFleet fleet = cluster.fleet("default", "autoscaled");
            Callable<Boolean> isStable = () -> cluster.rollout("default", "autoscaled")
                    .map(rollout -> cluster.client()
                            .getKubernetesSerialization()
                            .asJson(rollout)
                            .contains("\"stableRevision\":\""))
                    .orElse(false);
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(isStable);

            long before = bytesAtRest(fleet);
            Thread.sleep(A_MINUTE.toMillis());
            before = report("idle", 1, "minute", before, bytesAtRest(fleet));
            for (int perSecond : List.of(1, 10)) {
                int played = fleet.score().allocations() - fleet.score().failedAllocations();
                fleet.startTraffic(perSecond, MATCH);
                Thread.sleep(A_MINUTE.toMillis());
                fleet.stopTraffic();
                played = fleet.score().allocations() - fleet.score().failedAllocations() - played;
                before = report(perSecond + " a second", played, "match", before, bytesAtRest(fleet));
            }
            cluster.release("default", "autoscaled", "game:2");
            await().atMost(Duration.ofMinutes(5)).until(() -> fleet.count(Stage.READY, "game:2") == BUFFER);
            report("a release", BUFFER, "replaced server", before, bytesAtRest(fleet));

            Invocation replay = Invocation.of(
                    "replay",
                    "--bootstrap-servers=" + standalone.kafka().bootstrapServers(),
                    "--schema-registry-url=" + standalone.kafka().registryUrl(),
                    "--export=target/benchmark.avro");
            replay.out().forEach(System.out::println);
            assertThat(replay.status()).isZero();
        }
    }

    private static long report(String what, int units, String unit, long before, long after) {
        System.out.printf(
                "%s: %d bytes for %d, or %d per %s%n", what, after - before, units, (after - before) / units, unit);
        return after;
    }

    private long bytesAtRest(LiveFleet fleet) throws Exception {
        await().atMost(Duration.ofMinutes(5))
                .until(() ->
                        fleet.count(Stage.READY) == BUFFER && fleet.servers().size() == BUFFER);
        long earlier;
        long bytes = bytesOnDisk();
        do {
            earlier = bytes;
            Thread.sleep(QUIET.toMillis());
            bytes = bytesOnDisk();
        } while (bytes != earlier);
        return bytes;
    }

    /** The segments, with their transaction markers. Index files have a fixed size until their segment is full. */
    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.list(data.resolve("kafka").resolve(Topic.JOURNAL.name() + "-0"))) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
