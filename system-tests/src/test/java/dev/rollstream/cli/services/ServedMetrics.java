package dev.rollstream.cli.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.actuator.Actuator;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.cli.status.States;
import dev.rollstream.ingest.Ingest;
import dev.rollstream.ingest.lease.ElectedIngest;
import dev.rollstream.ingest.signal.Sources;
import dev.rollstream.kubernetes.lease.Candidate;
import dev.rollstream.notifier.receiver.Receiver;
import dev.rollstream.notifier.receiver.Route;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.schemas.Topic;
import dev.rollstream.sim.SimulatedCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.Awaitility;

/** Runs the three services until they serve every metric that their code names. */
public final class ServedMetrics {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);
    private static final Pattern METER_NAME = Pattern.compile("\"((?:rollstream|agones)\\.(?!dev\\b)[a-z.]+)\"");

    private ServedMetrics() {}

    /** Gives what each service answers at /metrics. */
    public static Map<String, String> byService(KafkaSettings kafka, Path stateDir) throws Exception {
        try (var cluster = new SimulatedCluster();
                var session = KafkaSession.open(kafka);
                var ingest = new ServiceHost(ANY_PORT);
                var orchestrator = new ServiceHost(ANY_PORT);
                var actuator = new ServiceHost(ANY_PORT)) {
            var client = cluster.client();
            URI noAws = cluster.api().url();
            cluster.apply(Files.readString(Path.of("../examples/fleetrollout.yaml")));
            var elected = new ElectedIngest(
                    client,
                    "default",
                    new Candidate("default", "ingest", "only"),
                    kafka,
                    ingest.meters(),
                    own -> new Ingest(
                            client, AwsClients.ofStandIn(noAws), Sources.NONE, "default", Set.of(), kafka, own));
            ingest.start(kafka, Map.of("ingest", elected));
            orchestrator.start(
                    kafka,
                    Map.of("orchestrator", new Orchestrator(kafka, stateDir, null, orchestrator.meters())),
                    List.of(new Receiver("on-call", Receiver.Format.SLACK, stateDir.resolve("no-secret"), Route.ALL)));
            var applier =
                    new Actuator(client, AwsClients.ofStandIn(noAws), "default", Set.of(), kafka, actuator.meters());
            actuator.start(kafka, Map.of("actuator", applier));
            bringOnTheRareSeries(session);

            Set<String> named = namesInTheCode();
            Awaitility.await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
                assertThat(namesOn(ingest, orchestrator, actuator))
                        .as("a metric that is served only at times must be brought on in ServedMetrics")
                        .containsAll(named);
                assertThat(List.of(orchestrator, actuator))
                        .allMatch(host -> namesOn(host).contains("rollstream.dead.letters"));
            });
            return Map.of("ingest", scrape(ingest), "orchestrator", scrape(orchestrator), "actuator", scrape(actuator));
        }
    }

    private static void bringOnTheRareSeries(KafkaSession session) throws Exception {
        var states = List.of(
                States.ofNodes("default", "nodes"),
                States.ofRollback("default", "rolled-back"),
                States.ofPatchDay("default", "patched"),
                States.ofFetch("default", "fetching"));
        for (var state : states) {
            // A starting ingest has the states of its own cluster deleted where it finds no resource.
            state.setCluster("elsewhere");
            States.publish(session, state);
        }
        try (var producer = session.producer(Map.of())) {
            for (Topic<?> topic : List.of(Topic.SERVER_EVENTS, Topic.COMMANDS)) {
                producer.send(new ProducerRecord<>(session.name(topic), "garbage", new byte[] {1}))
                        .get();
            }
        }
    }

    private static Set<String> namesInTheCode() throws IOException {
        Set<String> names = new TreeSet<>();
        try (var modules = Files.newDirectoryStream(Path.of(".."), it -> Files.isDirectory(it.resolve("src/main")))) {
            for (Path module : modules) {
                try (var files = Files.walk(module.resolve("src/main"))) {
                    for (Path file :
                            files.filter(it -> it.toString().endsWith(".java")).toList()) {
                        String code = Files.readString(file);
                        if (code.contains("io.micrometer")) {
                            METER_NAME.matcher(code).results().forEach(name -> names.add(name.group(1)));
                        }
                    }
                }
            }
        }
        return names;
    }

    private static List<String> namesOn(ServiceHost... hosts) {
        return Stream.of(hosts)
                .map(ServiceHost::meters)
                .map(MeterRegistry::getMeters)
                .flatMap(List::stream)
                .map(meter -> meter.getId().getName())
                .distinct()
                .toList();
    }

    private static String scrape(ServiceHost host) {
        return ((PrometheusMeterRegistry) host.meters()).scrape();
    }
}
