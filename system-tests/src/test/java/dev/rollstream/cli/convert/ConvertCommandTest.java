package dev.rollstream.cli.convert;

import static dev.rollstream.cli.cluster.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.ChildProcess;
import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.manifest.Manifest;
import dev.rollstream.cli.manifest.ManifestFiles;
import dev.rollstream.cli.manifest.ManifestFilesTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

class ConvertCommandTest {
    private static final String FLEET = """
            apiVersion: agones.dev/v1
            kind: Fleet
            metadata: {name: game, labels: {team: é}}
            spec:
              replicas: 3
              strategy: {rollingUpdate: {maxSurge: "25%", maxUnavailable: 10%}}
              template:
                spec:
                  template: {spec: {containers: [{name: game, image: "game:1", args: ["on", "010"]}]}}
            """;
    private static final String AUTOSCALER = """
            apiVersion: autoscaling.agones.dev/v1
            kind: FleetAutoscaler
            metadata: {name: scaler, labels: {tier: web}}
            spec:
              fleetName: game
              policy: {type: Buffer, buffer: {bufferSize: 2, maxReplicas: 9}}
            """;
    private static final String UPGRADE = """
            apiVersion: upgrademgr.keikoproj.io/v1alpha1
            kind: RollingUpgrade
            metadata: {name: nodes, uid: u, resourceVersion: "4"}
            spec:
              asgName: game-nodes
              preDrain: {}
              strategy: {type: RandomUpdate, mode: "", maxUnavailable: 0, drainTimeout: -1}
            status: {currentStatus: completed}
            """;
    /** What Java takes by default in a container of that size. */
    private static final String HEAP_OF_512_MIB = "128m";

    private static final String DEEP_VALUES =
            "[" + ("{a: ".repeat(80) + "v1" + "}".repeat(80) + ",").repeat(5_000) + "]";
    private static final String DEEP_TABLE = "apiVersion: example.com/v1\nkind: Table\nvalues: " + DEEP_VALUES;
    private static final String BOTH = FLEET + "---\n" + AUTOSCALER;
    private static final ObjectNode CONVERTED = json("""
            {apiVersion: 'rollstream.dev/v1', kind: 'FleetRollout',
             metadata: {name: 'game', labels: {team: 'é', tier: 'web'}, annotations: {'rollstream.dev/autoscaler-name': 'scaler'}},
             spec: {replicas: 3, strategy: {rollingUpdate: {maxSurge: '25%', maxUnavailable: '10%'}},
                    autoscaler: {policy: {type: 'Buffer', buffer: {bufferSize: 2, maxReplicas: 9}}},
                    template: {spec: {template: {spec: {containers: [{name: 'game', image: 'game:1', args: ['on', '010']}]}}}}}}
            """);

    @TempDir
    private Path directory;

    static List<Object> printed(Invocation run) {
        assertThat(run.status()).as("%s", run.err()).isZero();
        return ManifestFiles.parse("out", String.join("\n", run.out())).stream()
                .map(manifest -> (Object) manifest.tree())
                .toList();
    }

    private Invocation convert(byte[] content) throws IOException {
        return Invocation.of(
                "convert", Files.write(directory.resolve("in"), content).toString());
    }

    private Invocation convert(String content) throws IOException {
        return convert(content.getBytes(StandardCharsets.UTF_8));
    }

    static Stream<String> savedForms() {
        List<ObjectNode> trees =
                ManifestFiles.parse("f", BOTH).stream().map(Manifest::tree).toList();
        ObjectNode list = json("{apiVersion: 'v1', kind: 'List', metadata: {resourceVersion: ''}}");
        list.putArray("items").addAll(trees);
        return Stream.of(
                BOTH,
                "\uFEFF" + BOTH.replace("\n", "\r\n"),
                "\uFEFF" + FLEET + "---\n\uFEFF" + AUTOSCALER,
                "# ours\n---\n---\n" + AUTOSCALER + "--- # next\n" + FLEET.replace("3\n", "3 # three\n")
                        + "...\n---\n# end",
                ManifestFilesTest.written(list),
                "\uFEFF" + list.toPrettyString().replace("  ", "\t"),
                trees.get(0) + "\n" + trees.get(1));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFleetAndItsAutoscalerBecomeOneRolloutHoweverTheyWereSaved(String content) throws IOException {
        assertThat(printed(convert(content))).containsExactly(CONVERTED);
    }

    @Test
    void readsWhatPowerShellRedirects() throws IOException {
        assertThat(printed(convert(("\uFEFF" + BOTH).getBytes(StandardCharsets.UTF_16LE))))
                .containsExactly(CONVERTED);
    }

    @Test
    void anAutoscalerFindsItsFleetInAnotherFile() throws IOException {
        Path one = Files.writeString(directory.resolve("one"), AUTOSCALER.replace("{name:", "{namespace: eu, name:"));
        Path other = Files.writeString(directory.resolve("other"), FLEET);

        assertThat(printed(Invocation.of("convert", "-n", "eu", one.toString(), other.toString())))
                .containsExactly(CONVERTED);
    }

    @Test
    void aDirectoryStandsForItsManifests() throws IOException {
        Files.writeString(directory.resolve("fleet.YML"), FLEET);
        Files.writeString(directory.resolve("README.md"), "# Our fleets: all of them: here");
        Files.writeString(directory.resolve("values.yaml"), "image: game");
        Files.writeString(
                directory.resolve("kustomization.yaml"),
                "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [fleet.YML]}");
        Files.writeString(Files.createDirectory(directory.resolve("scaling")).resolve("scaler.yaml"), AUTOSCALER);
        Files.writeString(Files.createDirectory(directory.resolve(".old")).resolve("fleet.yaml"), FLEET);

        Invocation deep = Invocation.of("convert", "-R", directory.toString(), directory + "/./fleet.YML");
        Invocation shallow = Invocation.of("convert", directory.toString());

        assertThat(printed(deep)).containsExactly(CONVERTED);
        assertThat(deep.err())
                .satisfiesExactly(
                        note -> assertThat(note).contains("kustomization.yaml", "left out"),
                        note -> assertThat(note).contains("values.yaml", "left out"));
        assertThat(printed(shallow)).singleElement().asString().doesNotContain("autoscaler");
        assertThat(shallow.err()).anyMatch(note -> note.contains("scaling") && note.contains("--recursive"));
    }

    @Test
    void whereThePairDiffersTheFleetWinsAndANoteSaysSo() throws IOException {
        Invocation run = convert(
                BOTH.replace(
                        "labels: {tier: web}",
                        "labels: {tier: web, team: ops}, annotations: {argocd.argoproj.io/sync-wave: '2', helm.sh/hook: post-install}"));

        assertThat(printed(run)).containsExactly(CONVERTED);
        assertThat(String.join("\n", run.err())).contains("labels.team", "ops", "sync-wave", "helm.sh/hook");
    }

    @ParameterizedTest
    @CsvSource({"game, eu", "scaler, ''"})
    void aNamespaceThatOneOfThePairOmitsIsTheOthers(String named, String expected) throws IOException {
        Invocation run = convert(BOTH.replace("{name: " + named + ", l", "{namespace: eu, name: " + named + ", l"));

        ObjectNode rollout = CONVERTED.deepCopy();
        if (!expected.isEmpty()) {
            rollout.withObjectProperty("metadata").put("namespace", expected);
        }
        assertThat(printed(run)).containsExactly(rollout);
    }

    @Test
    void anAutoscalerThatCouldBeOfTwoFleetsIsNotGuessed() throws IOException {
        String eu = FLEET.replace("{name: game, l", "{namespace: eu, name: game, l") + "---\n";
        String us = eu.replace("eu", "us");

        assertThat(convert(eu + us + AUTOSCALER).err())
                .singleElement()
                .asString()
                .contains("eu, us", "--namespace");
        assertThat(convert(us + AUTOSCALER.replace("{name:", "{namespace: eu, name:"))
                        .err())
                .singleElement()
                .asString()
                .contains("no such Fleet");
    }

    @Test
    void theMarksOfTheToolThatOwnedItAreDropped() throws IOException {
        String owned = BOTH.replace("labels: {", """
                annotations: {meta.helm.sh/release-name: a, meta.helm.sh/release-namespace: b,
                  kustomize.toolkit.fluxcd.io/checksum: c}, labels: {app.kubernetes.io/managed-by: Helm, helm.sh/chart: a-1,
                  heritage: Helm, helm.toolkit.fluxcd.io/name: a, helm.toolkit.fluxcd.io/namespace: b,
                  kustomize.toolkit.fluxcd.io/name: a, kustomize.toolkit.fluxcd.io/namespace: b,\s""");
        String written = FLEET.replace(
                "labels: {",
                "annotations: {helm.sh/resource-policy: keep}, labels: {app.kubernetes.io/managed-by: us, ");

        assertThat(printed(convert(owned))).containsExactly(CONVERTED);
        assertThat(printed(convert(written))).singleElement().asString().contains("resource-policy", "managed-by");
    }

    @Test
    void otherKindsArePassedOn() throws IOException {
        Invocation run = convert("{apiVersion: azure.com/v1, kind: Fleet, metadata: {name: x, uid: u}}\n---\n" + BOTH);

        assertThat(printed(run))
                .containsExactly(
                        json("{apiVersion: 'azure.com/v1', kind: 'Fleet', metadata: {name: 'x', uid: 'u'}}"),
                        CONVERTED);
        assertThat(run.err()).singleElement().asString().contains("Fleet x is not a kind to convert");
    }

    @Test
    void aRollingUpgradeKeepsItsMeaning() throws IOException {
        assertThat(printed(convert(UPGRADE))).containsExactly(json("""
                {apiVersion: 'rollstream.dev/v1', kind: 'NodeRollout', metadata: {name: 'nodes'},
                 spec: {asgName: 'game-nodes', strategy: {type: 'randomUpdate', maxUnavailable: 1, drainTimeout: -1}}}
                """));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: 3 | replica: 3 | Fleet game: spec.replica is not a field
            replicas: 3 | replicas: "3" | Fleet game: spec.replicas must be a whole number, and is "3"
            replicas: 3 | replicas: -1 | Fleet game: spec.replicas must be a count
            team: é | team: no | metadata.labels.team must be text (put it in quotes), and is false
            {name: game, l | {name: game, finalizers: [x], l | metadata.finalizers cannot be carried over
            fleetName: game | fleetName: other | spec.fleetName is 'other', and there is no such Fleet
            type: Buffer, | type: Chain, chain: [{id: a, wasm: {hash: h}}], | spec.policy.chain[0].wasm cannot be carried over
            maxReplicas: 9 | maxReplicas: 1 | FleetAutoscaler scaler: spec.policy.buffer.maxReplicas
            preDrain: {} | postDrain: {waitSeconds: 5} | RollingUpgrade nodes: spec.postDrain cannot be carried over
            v1alpha1 | v2 | apiVersion must be upgrademgr.keikoproj.io/v1alpha1
            kind: RollingUpgrade | sort: RollingUpgrade | needs apiVersion and kind
            """)
    void whatCannotBeCarriedOverIsNamedAndNothingIsPrinted(String good, String bad, String said) throws IOException {
        Invocation run = convert((BOTH + "---\n" + UPGRADE).replace(good, bad));

        assertThat(run.status()).isOne();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).singleElement().asString().contains(said);
    }

    @Test
    void twoMegabytesOfDeepValuesFitASmallContainer() throws Exception {
        assertThat(convertInAHeapOf(HEAP_OF_512_MIB, DEEP_TABLE)).isZero();
        try (Stream<String> lines = Files.lines(directory.resolve("out"))) {
            assertThat(lines.filter(line -> line.endsWith("a: v1"))).hasSize(5_000);
        }
    }

    @Test
    void aFullHeapIsOneLineOnStderr() throws Exception {
        assertThat(convertInAHeapOf("24m", DEEP_TABLE)).isEqualTo(1);
        assertThat(directory.resolve("out")).isEmptyFile();
        assertThat(Files.readAllLines(directory.resolve("err")))
                .singleElement()
                .asString()
                .contains("heap are not enough");
    }

    private int convertInAHeapOf(String size, String content) throws IOException, InterruptedException {
        Path input = Files.writeString(directory.resolve("in"), content);
        ProcessBuilder builder = ChildProcess.builder(directory, List.of("convert", input.toString()));
        List<String> command = builder.command();
        command.addAll(command.indexOf("-cp"), List.of("-Xmx" + size, "-XX:-ExitOnOutOfMemoryError"));
        Process process = builder.redirectOutput(directory.resolve("out").toFile())
                .redirectError(directory.resolve("err").toFile())
                .start();
        try {
            assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("it exits").isTrue();
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void allErrorsAreGivenAtOnce() throws IOException {
        assertThat(convert(BOTH + "---\n" + BOTH).err())
                .satisfiesExactly(
                        error -> assertThat(error).contains("that of an earlier Fleet"),
                        error -> assertThat(error).contains("spec.fleetName is also that of scaler"));
    }
}
