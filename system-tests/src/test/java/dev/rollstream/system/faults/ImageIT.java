package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The two images that Maven builds with no Docker engine. {@code .ci/faults Image} builds them first, on no base. */
class ImageIT {
    @TempDir
    static Path directory;

    private static UnpackedImage services;
    private static UnpackedImage all;

    private final List<Program> programs = new ArrayList<>();

    @BeforeAll
    static void unpack() throws IOException {
        services = new UnpackedImage(Path.of("../cli/target/jib-image.tar"), directory.resolve("services"));
        all = new UnpackedImage(Path.of("../standalone/target/jib-image.tar"), directory.resolve("all"));
    }

    @AfterEach
    void killWhatRuns() {
        programs.forEach(Program::kill);
    }

    @Test
    void theyAreSetUpAsTheDockerfilesAre() throws IOException {
        for (UnpackedImage image : List.of(services, all)) {
            assertThat(Files.readAllLines(Path.of("../Dockerfile")))
                    .contains(
                            "USER " + image.config.path("User").asString(),
                            "WORKDIR " + image.config.path("WorkingDir").asString());
            assertThat(image.config.path("ExposedPorts").propertyNames()).containsExactly("8470/tcp");
            // The files are root's, so the last three letters of a mode are what the user may do.
            assertThat(image.listing)
                    .allMatch(entry -> entry.matches(".{7}r.* 0/0 .*"))
                    .filteredOn(entry -> entry.matches(".{8}w.*"))
                    .singleElement()
                    .asString()
                    .endsWith("var/lib/rollstream/");
        }
    }

    /** As the manual's {@code kubectl exec} needs. */
    @Test
    void theCommandIsOnThePath() {
        assertThat(services.config.path("Env").valueStream().map(JsonNode::asString))
                .filteredOn(variable -> variable.startsWith("PATH="))
                .flatMap(path -> List.of(path.substring("PATH=".length()).split(":", -1)))
                .anyMatch(entry -> Files.isExecutable(services.resolve(entry + "/rollstream")));
    }

    @Test
    void onlyTheFullImageHasTheBrokerAndTheSimulator() {
        for (String jar : List.of("/kafka_2.13-", "/rollstream-sim-")) {
            assertThat(all.listing).anyMatch(entry -> entry.contains(jar));
            assertThat(services.listing).noneMatch(entry -> entry.contains(jar));
        }
    }

    @Test
    void theServicesStartFromTheirLayersAndRollAFleet() throws Exception {
        int kafka = freePort();
        var registry = new Loopback(freePort());
        Program broker = launch(
                all.run(
                        directory,
                        "broker",
                        "--data-dir=kafka",
                        "--kafka-port=" + kafka,
                        "--registry-port=" + registry.port()),
                () -> Files.readString(programs.get(0).log()).contains("Kafka at"));
        Path kubeconfig = all.resolve("/var/lib/rollstream/cluster/simulated.kubeconfig");
        Program cluster = launch(all.run(directory, "simulate", "--data-dir=cluster"), () -> Files.exists(kubeconfig));
        Stream.of(broker, cluster).forEach(Program::start);

        for (String service : List.of("ingest", "orchestrator", "actuator")) {
            var http = new Loopback(freePort());
            ProcessBuilder builder = services.run(directory, service, "--http-port=" + http.port());
            builder.environment()
                    .putAll(Map.of(
                            "KUBECONFIG",
                            kubeconfig.toString(),
                            "ROLLSTREAM_STATE_DIR",
                            "state",
                            "ROLLSTREAM_PARTITIONS",
                            "1",
                            "ROLLSTREAM_BOOTSTRAP_SERVERS",
                            "127.0.0.1:" + kafka,
                            "ROLLSTREAM_SCHEMA_REGISTRY_URL",
                            registry.url("").toString()));
            launch(builder, () -> http.serves("/readyz"));
        }
        programs.forEach(Program::start);

        WAIT.untilAsserted(() ->
                assertThat(Files.readString(cluster.log())).containsPattern("Rolled out .* Matches killed: 0\\."));
    }

    private Program launch(ProcessBuilder builder, Callable<Boolean> ready) throws IOException {
        var program = new Program("image-" + builder.command().get(1), builder, ready);
        programs.add(program);
        program.launch();
        return program;
    }
}
