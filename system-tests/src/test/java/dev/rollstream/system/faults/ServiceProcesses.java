package dev.rollstream.system.faults;

import static dev.rollstream.cli.TestKafka.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.ChildProcess;
import dev.rollstream.cli.Invocation;
import dev.rollstream.runtime.KafkaSettings;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/** The three services, each in a JVM of its own, on some Kafka. */
class ServiceProcesses implements AutoCloseable {
    static final int PARTITIONS = 2;

    final KafkaSettings kafka;
    final Program ingest;
    final Program orchestrator;
    final Program actuator;

    private final Path directory;
    private final Map<String, String> environment;
    private final HttpClient http = HttpClient.newHttpClient();
    private final Map<String, Integer> httpPorts = new HashMap<>();

    /** They will use the kubeconfig in the directory, and the environment beside their own. None is started yet. */
    ServiceProcesses(Path directory, String bootstrapServers, URI registry, Map<String, String> environment)
            throws IOException {
        this.directory = directory;
        this.environment = environment;
        kafka = new KafkaSettings(bootstrapServers, registry, "", PARTITIONS, Map.of());
        ingest = service("ingest", "ingest");
        orchestrator = service("orchestrator", "orchestrator");
        actuator = service("actuator", "actuator");
    }

    /** An instance that is not started yet. Its Kafka clients' ids begin with its name and a dot. */
    Program service(String command, String name) throws IOException {
        return service(command, name, List.of());
    }

    Program service(String command, String name, List<String> moreFlags) throws IOException {
        httpPorts.put(name, freePort());
        Path properties = Files.writeString(directory.resolve(name + ".properties"), "client.id=" + name + ".");
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--kafka-config=" + properties,
                "--partitions=" + PARTITIONS,
                "--http-port=" + httpPorts.get(name)));
        arguments.addAll(kafkaFlags());
        arguments.addAll(moreFlags);
        if (command.equals("orchestrator")) {
            arguments.addAll(List.of("--state-dir=" + stateDirectory(name), "--instance-id=" + name));
        }
        ProcessBuilder process = ChildProcess.builder(directory, arguments);
        process.environment().putAll(environment);
        return new Program(name, process, () -> get(name, "/readyz").statusCode() == 200);
    }

    /** What a command that reads Kafka prints about a rollout. It must succeed. */
    List<String> read(String command, String name) {
        Invocation done = Invocation.of(
                Stream.concat(Stream.of(command, name), kafkaFlags().stream()).toArray(String[]::new));
        assertThat(done.status()).as("the status of %s", done).isZero();
        return done.out();
    }

    List<String> kafkaFlags() {
        return List.of(
                "--bootstrap-servers=" + kafka.bootstrapServers(), "--schema-registry-url=" + kafka.registryUrl());
    }

    /** The caller closes it. */
    Admin admin() {
        return Admin.create(Map.<String, Object>of("bootstrap.servers", kafka.bootstrapServers()));
    }

    List<Program> services() {
        return List.of(ingest, orchestrator, actuator);
    }

    Path stateDirectory(String orchestratorName) {
        return directory.resolve(orchestratorName + "-state");
    }

    /** 0 for a series that the service does not show yet. */
    double metric(Program service, String series) throws IOException, InterruptedException {
        return scrape(service)
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .sum();
    }

    String scrape(Program service) throws IOException, InterruptedException {
        return get(service.name(), "/metrics").body();
    }

    String address(String service) {
        return "http://127.0.0.1:" + httpPorts.get(service);
    }

    HttpResponse<String> get(String service, String path) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(address(service) + path));
        return http.send(request.timeout(Duration.ofSeconds(30)).build(), BodyHandlers.ofString());
    }

    @Override
    public void close() {
        services().forEach(Program::kill);
    }
}
