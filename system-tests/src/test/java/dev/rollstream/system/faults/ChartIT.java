package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.ChartCluster.CHART;
import static dev.rollstream.system.faults.ChartCluster.NAMESPACE;
import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.sim.agones.SimStage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart on a real API server, in a namespace that enforces the restricted Pod Security level. */
class ChartIT {
    private static final List<String> SERVICES = List.of("ingest", "orchestrator", "actuator");

    @TempDir
    static Path directory;

    private static ChartCluster cluster;

    @BeforeAll
    static void open() throws Exception {
        cluster = new ChartCluster(directory);
    }

    @AfterEach
    void uninstall() throws IOException {
        cluster.uninstall();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @Test
    void theServicesRollAFleetAndItsNodesWithTheirOwnTokens() throws Exception {
        try (var services = new ChartServices(cluster, directory)) {
            services.install();
            services.rollAFleet();
            services.replaceTheNodes();
            services.replaceADriftedNode();
            services.handIngestOver();
            services.undoAsAnOperatorAndDelete();
            assertAll(
                    services::assertThatTheRolesAreWhatWasUsed,
                    services::assertThatIngestCannotChangeAServer,
                    services::uninstallUnderMatches);
        }
    }

    @Test
    void aPodThatRunsAsRootIsRefused() throws IOException {
        cluster.helm("install", "--set=defaults.envSecrets={kafka}", "--set=actuator.podSecurityContext.runAsUser=0");

        cluster.awaitPods("ingest", 2);
        WAIT.untilAsserted(() -> assertThat(cluster.client
                        .apps()
                        .deployments()
                        .inNamespace(NAMESPACE)
                        .withName("rollstream-actuator")
                        .require()
                        .getStatus()
                        .getConditions())
                .anySatisfy(condition ->
                        assertThat(condition.getMessage()).contains("violates PodSecurity", "runAsUser=0")));
        assertThat(cluster.pods()).noneMatch(pod -> pod.getMetadata().getName().contains("actuator"));
    }

    @Test
    void podsAreAdmittedWithTheirOwnNameLabelsVolumesAndAccount() throws IOException {
        cluster.kubectl.run("--namespace=" + NAMESPACE, "create", "serviceaccount", "ours");
        cluster.helm(
                "install",
                "--set=defaults.envSecrets={kafka},defaults.podSecurityContext=null,defaults.podLabels.version=2",
                "--set=fullnameOverride=rollouts,commonLabels.team=7,actuator.serviceAccountName=ours",
                "--set=defaults.extraVolumes[0].name=roots,defaults.extraVolumes[0].configMap.name=roots",
                "--set=defaults.extraVolumeMounts[0].name=roots,defaults.extraVolumeMounts[0].mountPath=/etc/roots");

        SERVICES.forEach(service -> assertThat(cluster.awaitPods(service, 2)).allSatisfy(pod -> {
            assertThat(pod.getMetadata().getName()).startsWith("rollouts-" + service);
            assertThat(pod.getMetadata().getLabels())
                    .containsEntry("version", "2")
                    .containsEntry("team", "7");
        }));
        assertThat(cluster.grantsOf("ours")).contains("patch gameservers");
    }

    @Test
    void installYamlIsAdmittedAndCanBeDeleted() throws IOException {
        cluster.kubectl.run("apply", "--filename=../k8s/install.yaml");
        SERVICES.forEach(service -> cluster.awaitPods(service, 2));

        cluster.kubectl.run("delete", "--filename=../k8s/install.yaml");
        WAIT.untilAsserted(() -> assertThat(cluster.pods()).isEmpty());
    }

    @Test
    void aTrialFollowsFleetsWithATokenThatOnlyReadsAndThenRunsARollout() throws Exception {
        new NativeFleet(cluster.client, cluster.agones, "observed");
        LocalPod trial = startTrial(true);

        WAIT.untilAsserted(
                () -> assertThat(trial.http.get("/api/rollouts").body()).contains("observed"));
        assertThat(cluster.grantsOf("rollstream-standalone"))
                .isNotEmpty()
                .allMatch(grant -> grant.matches("(list|watch) .*"));
        WAIT.untilAsserted(() -> cluster.assertUsedExactlyItsGrants("rollstream-standalone"));

        cluster.uninstall();
        startTrial(false);
        cluster.create("""
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: tried, namespace: default}
                spec: {replicas: 2, template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}}
                """);
        WAIT.until(() -> cluster.agones.fleet("default", "tried").count(SimStage.READY) == 2);
        cluster.kubectl.run("delete", "fleetrollout/tried", "fleet/observed");
        assertThat(cluster.requestsOf("rollstream-standalone")).isNotEmpty().noneMatch(AuditLog.Request::refused);
    }

    @Test
    void aPodNotifiesItsReceiversAtTheUrlsInTheirSecrets() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (var chat = new Endpoint(body -> String.valueOf(heard.add(body)))) {
            cluster.kubectl.run(
                    "--namespace=" + NAMESPACE,
                    "create",
                    "secret",
                    "generic",
                    "chat",
                    "--from-literal=url=http://" + chat.authority() + "/s3cret");
            LocalPod pod = startTrial(
                    false,
                    "notifications.receivers.on-call.format=slack",
                    "notifications.receivers.on-call.secret=chat",
                    "notifications.receivers.on-call.labels.team=arena");

            assertThat(pod.exec("notify", "test")).containsExactly("on-call: delivered: HTTP 200");
            for (String team : List.of("lobby", "arena")) {
                cluster.create("""
                        apiVersion: rollstream.dev/v1
                        kind: FleetRollout
                        metadata: {name: %1$s, namespace: default, labels: {team: %1$s}}
                        spec: {replicas: 1, template: {spec: {template: {spec: {containers: [{name: game, image: "game:1"}]}}}}}
                        """.formatted(team));
                WAIT.until(() -> cluster.agones.fleet("default", team).count(SimStage.READY) == 1);
            }

            WAIT.untilAsserted(
                    () -> assertThat(heard).anyMatch(body -> body.contains("*Started*: `FleetRollout default/arena")));
            assertThat(heard).noneMatch(body -> body.contains("lobby"));
            assertThat(cluster.kubectl.run("--namespace=" + NAMESPACE, "get", "configmap,statefulset", "--output=yaml"))
                    .contains("on-call")
                    .doesNotContain("s3cret");
            cluster.kubectl.run("delete", "fleetrollout/lobby", "fleetrollout/arena");
        }
    }

    @Test
    void aPodCallsItsSourcesWithTheirSecretsAndNoLoopbackUrlOfASpec() throws Exception {
        var calls = new AtomicInteger();
        try (var source = new Endpoint(review -> "{\"response\": {\"scale\": true, \"replicas\": 2}}");
                var other = new Endpoint(review -> "call " + calls.incrementAndGet())) {
            cluster.kubectl.run(
                    "--namespace=" + NAMESPACE,
                    "create",
                    "secret",
                    "generic",
                    "login",
                    "--from-literal=Authorization=s3cret");
            startTrial(
                    false,
                    "sources.webhooks.scaler.address=http://" + source.authority(),
                    "sources.webhooks.scaler.namespaces[0]=default",
                    "sources.webhooks.scaler.headersSecret=login");
            createScaledBy("sourced", source);
            createScaledBy("stray", other);

            WAIT.until(() -> cluster.agones.fleet("default", "sourced").count(SimStage.READY) == 2);
            WAIT.untilAsserted(() -> assertThat(cluster.kubectl.run(
                            "get",
                            "fleetrollout/stray",
                            "--output=jsonpath={.status.cluster}: {.status.autoscalerProblem}"))
                    .startsWith("default: the webhook failed: its address is loopback"));
            assertThat(calls).hasValue(0);
            assertThat(cluster.kubectl.run(
                            "--namespace=" + NAMESPACE,
                            "get",
                            "networkpolicy/rollstream-standalone",
                            "--output=jsonpath={..except}"))
                    .contains("169.254.0.0/16", "fe80::/10");
            cluster.kubectl.run("delete", "fleetrollout/sourced", "fleetrollout/stray");
        }
    }

    private static void createScaledBy(String name, Endpoint webhook) {
        cluster.create("""
                apiVersion: rollstream.dev/v1
                kind: FleetRollout
                metadata: {name: %s, namespace: default}
                spec:
                  autoscaler: {policy: {type: Webhook, webhook: {url: "http://%s"}}}
                  template: {spec: {template: {spec: {containers: [{name: game, image: game}]}}}}
                """.formatted(name, webhook.authority()));
    }

    private static LocalPod startTrial(boolean readOnly, String... values) throws IOException {
        cluster.helm(
                "install",
                "--values=" + CHART + "/values-trial.yaml",
                "--set=standalone.readOnly=" + readOnly
                        + Stream.of(values).map(value -> "," + value).collect(Collectors.joining()),
                "--set=standalone.extraArgs={--kafka-port=%s,--registry-port=%s}"
                        .formatted(TestKafka.freePort(), TestKafka.freePort()));
        LocalPod trial = cluster.launch(cluster.awaitPods("standalone", 1).get(0));
        trial.program.start();
        return trial;
    }
}
