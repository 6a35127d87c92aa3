package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.ChartCluster.CHART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.Rollstream;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What Helm renders from the values that people write. It needs no cluster. */
class ChartValuesIT {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String DIGEST = "sha256:" + "0123456789abcdef".repeat(4);
    private static final String EVERYTHING = """
            prePull: true
            namespaces: [games]
            operators: [{kind: Group, name: on-call}]
            sources: {prometheus: {main: {address: "https://metrics.example.com", namespaces: [games]}}}
            notifications: {receivers: {on-call: {format: slack, secret: chat}}}
            podMonitor: {enabled: true}
            """;

    @TempDir
    Path directory;

    static Stream<String> everyValue() throws IOException {
        return paths("", tree(Files.readString(Path.of(CHART, "values.yaml"))));
    }

    /** Deeper ones are the fields of a pod, which the chart passes on. */
    private static Stream<String> paths(String prefix, JsonNode values) {
        return values.propertyStream()
                .flatMap(value -> Stream.concat(
                        Stream.of(prefix + value.getKey()),
                        prefix.isEmpty() || value.getKey().equals("persistence")
                                ? paths(prefix + value.getKey() + ".", value.getValue())
                                : Stream.empty()));
    }

    @ParameterizedTest
    @MethodSource("everyValue")
    void nullMeansNoneOrIsRefusedByName(String path) throws IOException {
        String values = path.startsWith("prometheusRule.") ? "prometheusRule: {enabled: true}" : "";
        Invocation done = helm("template", EVERYTHING + values, "--set=crds.install=false", "--set=" + path + "=null");

        if (done.status() == 0) {
            assertThat(done.out()).noneMatch(line -> line.matches(".*(<nil>|<no value>|%!|replicas: 0|: null$).*"));
        } else {
            assertThat(String.join("\n", done.err()))
                    .containsAnyOf("specifications of the schema", "execution error at")
                    .contains(path.substring(path.lastIndexOf('.') + 1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"admission.enabled", "admission.guardUninstall", "networkPolicy.enabled", "crds.install"})
    void nullSwitchesNoSafeguardOff(String path) throws IOException {
        assertThat(refusal("", "--set=" + path + "=null")).contains("missing property");
    }

    /** OpenShift chooses the user itself, and refuses a pod that names another. */
    @ParameterizedTest
    @ValueSource(strings = {"defaults", "ingest"})
    void aNullSecurityContextNamesNoUserAndStaysRestricted(String workload) throws IOException {
        assertThat(pod(render(workload + ": {podSecurityContext: null}"), "ingest")
                        .at("/spec/securityContext"))
                .isEqualTo(tree("{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"));
    }

    @Test
    void whatKubernetesTakesAsTextIsText() throws IOException {
        List<JsonNode> objects = render("""
                podMonitor: {enabled: true, labels: {tier: 1}}
                defaults:
                  podAnnotations: {sidecar.istio.io/inject: false}
                  serviceAccountAnnotations: {account: 111122223333}
                  nodeSelector: {system: true}
                  env: [{name: THREADS, value: 4}]
                  tolerations: [{key: system, value: true, tolerationSeconds: 5}]
                """, "--set=defaults.podLabels.version=2,image.tag=20260301");

        JsonNode pod = pod(objects, "ingest");
        assertThat(List.of(
                        pod.at("/metadata/labels/version"),
                        pod.at("/metadata/annotations/sidecar.istio.io~1inject"),
                        pod.at("/spec/nodeSelector/system"),
                        pod.at("/spec/tolerations/0/value"),
                        pod.at("/spec/tolerations/0/tolerationSeconds"),
                        pod.at("/spec/containers/0/image"),
                        named(pod.at("/spec/containers/0/env"), "THREADS").path("value"),
                        ofKind(objects, "ServiceAccount").get(0).at("/metadata/annotations/account"),
                        ofKind(objects, "PodMonitor").get(0).at("/metadata/labels/tier")))
                .map(JsonNode::toString)
                .map(json -> json.replace('"', '\''))
                .containsExactly(
                        "'2'",
                        "'false'",
                        "'true'",
                        "'true'",
                        "5",
                        "'rollstream:20260301'",
                        "'4'",
                        "'111122223333'",
                        "'1'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            defaults: {podLabels: {version: 1.10}}                      | version
            image: {tag: 1.10}                                          | tag
            image: {digest: abc123}                                     | digest
            image: {repository: "registry.example.com/rollstream:1.0"}  | repository
            ingest: {podLabels: {app.kubernetes.io/component: web}}     | app.kubernetes.io/component
            commonLabels: {app.kubernetes.io/name: other}               | app.kubernetes.io/name
            fullnameOverride: Rollouts                                  | fullnameOverride
            fullnameOverride: a-name-that-leaves-no-room-for-a-suffixx  | fullnameOverride
            orchestrator: {persistence: {size: 10GB}}                   | size
            ingest: {extraVolumes: [{name: tmp, emptyDir: {}}]}         | tmp
            ingest: {extraVolumeMounts: [{name: gone, mountPath: /a}]}  | gone
            prometheusRule: {enabled: true, without: [RollstreamSloww]} | RollstreamSloww
            """)
    void aMistakeIsRefusedByName(String values, String name) throws IOException {
        assertThat(refusal(values)).contains(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.eventRetention         | --event-retention     | 36h                           | 7days
            kafka.journalRetention       | --journal-retention   | 7d                            | 30m
            kafka.topicPrefix            | --topic-prefix        | eu_1.prod-                    | eu/
            kafka.partitions             | --partitions          | 1000                          | 1001
            kafka.replicationFactor      | --replication-factor  | 100                           | 101
            kafka.bootstrapServers       | --bootstrap-servers   | a:9092, SSL://[::1]:9093      | a:9092,b
            schemaRegistry.url           | --schema-registry-url | https://me:pw@r.example/apis  | registry:8081
            orchestrator.standbyReplicas | --standby-replicas    | 100                           | 101
            """)
    void aValueIsRefusedWhenItsFlagWouldBe(String path, String flag, String good, String bad) throws IOException {
        Rollstream.commands().parseArgs("orchestrator", "--state-dir=state", flag + "=" + good);
        assertThat(render("", "--set=" + path + "=" + good.replace(",", "\\,")).toString())
                .contains(good);

        assertThat(catchThrowable(
                        () -> Rollstream.commands().parseArgs("orchestrator", "--state-dir=state", flag + "=" + bad)))
                .hasMessageContaining(flag);
        assertThat(refusal("", "--set=" + path + "=" + bad.replace(",", "\\,"))).contains(path.replace('.', '/'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            global: {imageRegistry: mirror.example}                                              | mirror.example/rollstream:1
            {global: {imageRegistry: mirror.example/}, image: {repository: games/rs}}            | mirror.example/games/rs:1
            {global: {imageRegistry: mirror.example}, image: {repository: r.example:5000/a/rs}}  | mirror.example/a/rs:1
            image: {repository: "localhost:5000/rs"}                                             | localhost:5000/rs:1
            """)
    void theGlobalRegistryReplacesTheImagesOwn(String values, String image) throws IOException {
        assertThat(imageOf(render(values, "--set=image.tag=1"))).isEqualTo(image);
    }

    @Test
    void aDigestPinsTheImage() throws IOException {
        assertThat(imageOf(render("", "--set=image.digest=" + DIGEST))).isEqualTo("rollstream@" + DIGEST);
        assertThat(imageOf(render("", "--set=image.tag=1,image.digest=" + DIGEST)))
                .isEqualTo("rollstream:1@" + DIGEST);
    }

    @Test
    void globalPullSecretsJoinTheImagesOwn() throws IOException {
        assertThat(pod(render("{global: {imagePullSecrets: [a, {name: b}]}, image: {pullSecrets: [b, c]}}"), "ingest")
                        .at("/spec/imagePullSecrets"))
                .isEqualTo(tree("[{name: a}, {name: b}, {name: c}]"));
    }

    @Test
    void theNotesNameTheValuesThatHaveNoEffect() throws IOException {
        assertThat(notes(EVERYTHING + "global: {imageRegistry: mirror.example}"))
                .doesNotContain("no effect");
        assertThat(notes("""
                        global: {storageClass: fast}
                        standalone: {enabled: true, replicas: 3, serviceAccountName: own, serviceAccountAnnotations: {a: b}}
                        kafka: {bootstrapServers: "kafka:9092", partitions: 2}
                        ingest: {extraArgs: [--allow-loopback]}
                        """))
                .contains(
                        "no effect",
                        "global.storageClass",
                        "standalone.replicas",
                        "serviceAccountAnnotations",
                        "kafka.bootstrapServers",
                        "ingest.extraArgs")
                .doesNotContain("kafka.partitions");
    }

    @Test
    void everyObjectAndPodHasTheCommonLabelsAndNothingImmutableHas() throws IOException {
        List<JsonNode> objects = render(EVERYTHING + """
                commonLabels: {team: 7}
                prometheusRule: {enabled: true}
                orchestrator: {persistence: {enabled: true}}
                """);

        assertThat(objects).hasSizeGreaterThan(50).allSatisfy(object -> {
            assertThat(object.at("/metadata/labels/team").toString()).isEqualTo("\"7\"");
            assertThat(object.at("/spec/selector") + " " + object.at("/spec/volumeClaimTemplates"))
                    .doesNotContain("team");
        });
        assertThat(pod(objects, "orchestrator").at("/metadata/labels/team").asString())
                .isEqualTo("7");
    }

    @Test
    void fullnameOverrideBeginsEveryName() throws IOException {
        List<JsonNode> objects = render(EVERYTHING + """
                fullnameOverride: rollouts
                prometheusRule: {enabled: true}
                crds: {install: false}
                """);

        assertThat(objects)
                .map(object -> object.at("/metadata/name").asString())
                .allMatch(name -> name.startsWith("rollouts"));
        assertThat(objects.toString()).doesNotContain("release-rollstream");
    }

    @Test
    void extraVolumesAreMountedBesideTheChartsOwn() throws IOException {
        JsonNode pod = pod(render("""
                defaults:
                  extraVolumes: [{name: roots, configMap: {name: roots}}]
                  extraVolumeMounts: [{name: roots, mountPath: /etc/roots}]
                """), "orchestrator");

        assertThat(pod.at("/spec/volumes").findValuesAsString("name")).contains("tmp", "data", "roots");
        assertThat(pod.at("/spec/containers/0/volumeMounts").findValuesAsString("mountPath"))
                .containsExactly("/tmp", "/var/lib/rollstream", "/etc/roots");
    }

    @Test
    void anExistingServiceAccountGetsTheRolesAndTheirLimits() throws IOException {
        List<JsonNode> objects = render(EVERYTHING + "actuator: {serviceAccountName: \"007\"}");

        assertThat(pod(objects, "actuator").at("/spec/serviceAccountName").toString())
                .isEqualTo("\"007\"");
        assertThat(ofKind(objects, "ServiceAccount"))
                .map(account -> account.at("/metadata/name").asString())
                .containsExactlyInAnyOrder("release-rollstream-ingest", "release-rollstream-orchestrator");
        assertThat(objects)
                .filteredOn(object -> object.has("subjects")
                        && object.at("/metadata/name").asString().contains("actuator"))
                .hasSize(5)
                .allMatch(binding -> binding.at("/subjects/0/name").toString().equals("\"007\""));
        assertThat(ofKind(objects, "ValidatingAdmissionPolicy").toString())
                .contains("username == 'system:serviceaccount:system:007'");
    }

    @Test
    void thePrometheusRuleIsTheRulesFile() throws IOException {
        assertThat(ofKind(render(""), "PrometheusRule")).isEmpty();
        assertThat(ofKind(render("prometheusRule: {enabled: true}"), "PrometheusRule"))
                .singleElement()
                .extracting(rule -> rule.path("spec"))
                .isEqualTo(tree(Files.readString(Path.of("../k8s/monitoring/alerts.yaml"))));
    }

    @Test
    void itsAlertsLeadToYourRunbookAndCanBeRoutedOrLeftOut() throws IOException {
        JsonNode rule = ofKind(render("""
                prometheusRule:
                  enabled: true
                  labels: {release: prometheus}
                  runbookUrl: https://git.example.com/runbook.md?at=main
                  alertLabels: {tier: 1}
                  without: [RollstreamServiceDown]
                """), "PrometheusRule").get(0);

        assertThat(rule.at("/metadata/labels/release").asString()).isEqualTo("prometheus");
        assertThat(rule.findValuesAsString("alert")).contains("RollstreamSlow").doesNotContain("RollstreamServiceDown");
        assertThat(rule.findParents("alert")).allSatisfy(alert -> {
            assertThat(alert.at("/annotations/runbook_url").asString())
                    .isEqualToIgnoringCase("https://git.example.com/runbook.md?at=main#"
                            + alert.path("alert").asString());
            assertThat(alert.path("labels").propertyNames()).containsExactlyInAnyOrder("severity", "tier");
        });
    }

    private Invocation helm(String verb, String values, String... flags) throws IOException {
        Path base = Files.writeString(directory.resolve("base.yaml"), """
                kafka: {bootstrapServers: "kafka:9092"}
                schemaRegistry: {url: "http://registry:8081"}
                """);
        Path own = Files.writeString(directory.resolve("values.yaml"), values);
        return new Tool("helm", directory, directory.resolve("kubeconfig"))
                .attempt(Stream.concat(
                                Stream.of(verb, "release", CHART, "--namespace=system", "-f=" + base, "-f=" + own),
                                Stream.of(flags))
                        .toArray(String[]::new));
    }

    private String output(String verb, String values, String... flags) throws IOException {
        Invocation done = helm(verb, values, flags);
        assertThat(done.status()).as("%s", done.err()).isZero();
        return String.join("\n", done.out());
    }

    private List<JsonNode> render(String values, String... flags) throws IOException {
        return Stream.of(output("template", values, flags).split("(?m)^---$", -1))
                .filter(document -> document.contains("\nkind: "))
                .map(ChartValuesIT::tree)
                .toList();
    }

    private String notes(String values) throws IOException {
        String all = output("install", values, "--dry-run=client");
        return all.substring(all.lastIndexOf("NOTES:"));
    }

    private String refusal(String values, String... flags) throws IOException {
        Invocation done = helm("template", values, flags);
        assertThat(done.status()).as("Helm's status").isNotZero();
        return String.join("\n", done.err());
    }

    private static JsonNode tree(String yaml) {
        return JsonMapper.shared()
                .valueToTree(YAML.unmarshal("it:\n" + yaml.indent(2), Map.class).get("it"));
    }

    private static List<JsonNode> ofKind(List<JsonNode> objects, String kind) {
        return objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind))
                .toList();
    }

    private static JsonNode pod(List<JsonNode> objects, String component) {
        return objects.stream()
                .map(object -> object.at("/spec/template"))
                .filter(pod -> pod.at("/spec/containers/0/name").asString("").equals(component))
                .findFirst()
                .orElseThrow();
    }

    private static String imageOf(List<JsonNode> objects) {
        return pod(objects, "ingest").at("/spec/containers/0/image").asString();
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
