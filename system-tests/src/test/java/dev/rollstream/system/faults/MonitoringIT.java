package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.status.States;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.kube.LiveFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Reads rollstream as a studio's own tools do: by scraping it, and through its conditions. */
@ExtendWith(Rig.Shared.class)
class MonitoringIT {
    private static final Pattern METRIC = Pattern.compile("\\b(rollstream|agones)_[a-z_]+");
    private static final Predicate<String> OF_THE_NOTIFIER = name -> name.startsWith("rollstream_notifications_");
    private static final String CRASHING = "game:crashing";

    private final Rig rig;

    @TempDir
    Path directory;

    MonitoringIT(Rig rig) {
        this.rig = rig;
    }

    @Test
    void servesWhatAlertsAndPanelsAskForAndAgonesGaugeWithoutKafka() throws Exception {
        Pipeline pipeline = rig.pipeline;
        var fleet = new TestFleet(rig, "metered", "replicas: 5");
        fleet.fill(5, 1);
        String reference = Files.readString(Path.of("../docs/reference/metrics.md"));
        RolloutState nodes = States.ofNodes("default", "drawn");
        try (var session = KafkaSession.open(pipeline.kafka);
                var producer = session.producer(Map.of())) {
            States.publish(session, nodes);
            producer.send(new ProducerRecord<>(session.name(Topic.SERVER_EVENTS), "garbage", new byte[] {1}))
                    .get();
            List<String> asked = metricsIn(Files.readString(Path.of("../k8s/monitoring/alerts.yaml"))
                    + Files.readString(Path.of("../k8s/monitoring/grafana.json")));
            assertThat(asked).hasSizeGreaterThan(10);
            // The notifier's need a receiver, which the rig lacks. The reference is made from services that have one.
            assertThat(reference)
                    .contains(asked.stream().filter(OF_THE_NOTIFIER).toList());
            WAIT.untilAsserted(() -> assertThat(metricsIn(scrapeAll()))
                    .containsAll(asked.stream().filter(OF_THE_NOTIFIER.negate()).toList()));
            States.publish(session, States.key(nodes).toString(), null);
        }
        assertThat(reference)
                .contains(metricsIn(scrapeAll()).stream()
                        .map(name -> name.replaceAll("_seconds_.*", "_seconds"))
                        .toList());

        pipeline.broker.kill();
        fleet.startMatches(2);
        Map<String, Double> counts =
                Map.of("total", 5.0, "desired", 5.0, "ready", 2.0, "allocated", 3.0, "reserved", 0.0);
        WAIT.untilAsserted(() -> assertThat(pipeline.scrape(pipeline.actuator).lines())
                .containsAll(counts.entrySet().stream()
                        .map(count ->
                                "agones_fleets_replicas_count{name=\"metered\",namespace=\"default\",type=\"%s\"} %s"
                                        .formatted(count.getKey(), count.getValue()))
                        .toList()));
        pipeline.broker.start();

        List<String> matches = fleet.matches();
        fleet.delete();
        fleet.awaitWoundDown(matches);
        WAIT.untilAsserted(() -> assertThat(scrapeAll()).doesNotContain("name=\"metered\"", "name=\"drawn\""));
    }

    /** From version 4, Helm waits through kstatus, the library by which Flux judges health. */
    @Test
    void kubectlAndKstatusTellAHeldAFinishedAndAFailedReleaseApart() throws Exception {
        LiveFleet players = rig.agones.fleet("default", "waited");
        rig.agones.configure(model -> model.setBehaviour(
                CRASHING, Behaviour.bootsIn(Duration.ofMillis(200)).crashingAfter(random -> Duration.ofSeconds(1))));

        assertThat(release(TestFleet.OLD, "[]", "2m").status()).isZero();
        assertThat(players.count(SimStage.READY)).isEqualTo(4);
        assertThat(players.allocate(1)).isEqualTo(1);

        assertThat(release(TestFleet.NEW, "[{percent: 50}]", "5s").err()).anyMatch(line -> line.contains("InProgress"));
        assertThat(comesTrue("Paused", "2m")).isTrue();
        assertThat(comesTrue("Ready", "0")).isFalse();

        assertThat(release(TestFleet.NEW, "[]", "2m").status()).isZero();
        assertThat(players.count(SimStage.READY, TestFleet.OLD)).isZero();
        assertThat(comesTrue("Ready", "0")).isTrue();
        assertThat(comesTrue("Complete", "0")).as("with an old match running").isFalse();
        players.endMatches();
        assertThat(comesTrue("Complete", "2m")).isTrue();

        assertThat(release(CRASHING, "[{percent: 50}]", "1m").err()).anyMatch(line -> line.contains("Failed"));
        assertThat(comesTrue("RolledBack", "0")).isTrue();
        assertThat(comesTrue("Ready", "0")).isFalse();
        tool("kubectl").run("delete", "fleetrollout/waited");
    }

    private Invocation release(String image, String steps, String timeout) throws IOException {
        Path chart = directory.resolve("chart");
        Path templates = Files.createDirectories(chart.resolve("templates"));
        Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: game, version: 1.0.0}");
        Files.writeString(templates.resolve("fleet.yaml"), """
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: waited}
                spec:
                  replicas: 4
                  maxFailures: 1
                  steps: %s
                  template: {spec: {template: {spec: {containers: [{name: game, image: "%s"}]}}}}
                """.formatted(steps, image));
        return tool("helm")
                .attempt("upgrade", "--install", "game", chart.toString(), "--wait=watcher", "--timeout=" + timeout);
    }

    private boolean comesTrue(String condition, String timeout) throws IOException {
        return tool("kubectl")
                        .attempt("wait", "fleetrollout/waited", "--for=condition=" + condition, "--timeout=" + timeout)
                        .status()
                == 0;
    }

    private Tool tool(String name) {
        return new Tool(name, directory, rig.cluster.kubeconfig());
    }

    private String scrapeAll() throws IOException, InterruptedException {
        var all = new StringBuilder();
        for (Program service : rig.pipeline.services()) {
            all.append(rig.pipeline.scrape(service));
        }
        return all.toString();
    }

    private static List<String> metricsIn(String text) {
        return METRIC.matcher(text).results().map(MatchResult::group).distinct().toList();
    }
}
