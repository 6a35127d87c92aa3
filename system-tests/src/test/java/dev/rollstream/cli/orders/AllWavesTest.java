package dev.rollstream.cli.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.cluster.Desk;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.sim.api.InMemoryApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build game:2 is stable in oceania, under way in europe, and waits in america. Contexts have other names. */
class AllWavesTest {
    private static final String AFTER_OCEANIA = "{after: [{cluster: 'oceania', name: 'game'}]}";

    private final Map<String, Desk> desks = new LinkedHashMap<>();
    private final List<Map.Entry<String, InMemoryApi>> contexts = new ArrayList<>();

    @TempDir
    private Path directory;

    @BeforeEach
    void describeTheRelease() throws IOException {
        add("eu", "europe", 2, 1, AFTER_OCEANIA);
        add("au", "oceania", 2, 2, "{}");
        add("us", "america", 2, 1, "{after: [{cluster: 'europe', name: 'game'}], steps: [{percent: 10}]}");
        desks.get("us")
                .report("{cluster: 'america', targetRevision: '@2', stableRevision: '@1',"
                        + " release: {steps: [{percent: 10}], wave: {waiting: true}}}");
    }

    @AfterEach
    void close() {
        desks.values().forEach(Desk::close);
    }

    @Test
    void tellsAProgramOfEachRolloutAndOfEachContextThatWasMissed() throws IOException {
        desks.get("us").api.setAway(true);

        Invocation undo = run("undo", "game", "--all-waves", "-o", "json");

        var answer = Desk.json(String.join("", undo.out()));
        assertThat(undo.status()).isOne();
        assertThat(undo.out()).hasSize(1);
        assertThat(answer.get("verdict").stringValue()).isEqualTo("incomplete");
        assertThat(answer.get("rollouts"))
                .map(rollout -> rollout.get("cluster").stringValue() + " "
                        + rollout.get("verdict").stringValue())
                .containsExactly("oceania given", "europe given");
        assertThat(answer.get("unsearched")).singleElement().asString().contains("us", "503");
    }

    @Test
    void undoesItInEveryClusterOnceAndLeavesOtherFleetsAndBuildsAlone() throws IOException {
        add("dev", "development", 2, 1, "{}");
        add("jp", "japan", 3, 1, AFTER_OCEANIA);
        contexts.add(Map.entry("au-again", desks.get("au").api));

        Invocation undo = run("undo", "game", "--all-waves", "--reason", "lag");
        Invocation again = run("undo", "game", "--all-waves");

        assertThat(undo.status()).as("%s", undo).isZero();
        assertThat(undo.out())
                .satisfiesExactly(
                        line -> assertThat(line).contains("cluster oceania, context au)", "going back to", "game:1"),
                        line -> assertThat(line).contains("cluster europe", "going back to"),
                        line -> assertThat(line)
                                .contains("cluster japan", "nothing to do: it has another build", "game:3"),
                        line -> assertThat(line).contains("cluster america", "going back to"));
        assertThat(again.status()).isZero();
        assertThat(again.out()).hasSize(4).allMatch(line -> line.contains("nothing to do"));
        assertThat(ordered()).containsExactly("eu", "au", "us");
        assertThat(desks.get("us").orders())
                .singleElement()
                .returns(OrderVerb.UNDO, OperatorOrder::getVerb)
                .returns("lag", OperatorOrder::getReason)
                .returns(Desk.revision(1), OperatorOrder::getToRevision);
    }

    @Test
    void anUndoThatWouldKeepTheImagesInOneClusterIsReportedAsFailed() throws IOException {
        keepGame2WithOtherSettings("au");

        Invocation undo = run("undo", "game", "--all-waves");

        assertThat(undo.status()).isEqualTo(1);
        assertThat(undo.out().get(0)).contains("oceania/default/game: FAILED", "the same images", "--to-revision");
        assertThat(ordered()).containsExactly("eu", "us");
    }

    @Test
    void anUndoOfSettingsAloneTakesNoOtherClusterOffItsStableImages() throws IOException {
        keepGame2WithOtherSettings("au");
        desks.get("eu").report("{cluster: 'europe', targetRevision: '@2', stableRevision: '@2', release: {}}");

        Invocation undo = run("undo", "game", "--all-waves", "--context", "au");

        assertThat(undo.status()).isEqualTo(1);
        assertThat(undo.out().get(1)).contains("europe/default/game: FAILED", "other images", "game:1");
        assertThat(ordered()).containsExactly("au", "us");
    }

    @Test
    void anAbortReportsTheClusterWhereTheBuildIsStableAndOrdersTheOthers() throws IOException {
        Invocation abort = run("abort", "game", "--all-waves");

        assertThat(abort.status()).isEqualTo(1);
        assertThat(abort.out().get(0)).contains("oceania/default/game: FAILED", "`undo` goes back");
        assertThat(abort.err()).singleElement().asString().contains("failed for 1 of 3 rollouts");
        assertThat(ordered()).containsExactly("eu", "us");
    }

    @Test
    void aClusterThatIsDownStopsNoOtherAndIsReported() throws IOException {
        writeKubeconfig();
        desks.remove("au").close();

        Invocation undo = runAsWritten("undo", "game", "--all-waves");

        assertThat(undo.status()).isEqualTo(1);
        assertThat(undo.out())
                .anyMatch(line -> line.contains("oceania/default/game: FAILED: no context that was searched has it"))
                .anyMatch(line -> line.startsWith("context au: not searched"));
        assertThat(ordered()).containsExactly("eu", "us");
    }

    @Test
    void clustersThatShareANameAreNotGuessedAt() throws IOException {
        add("staging-eu", "europe", 2, 1, AFTER_OCEANIA);
        add("staging-au", "oceania", 2, 2, "{}");

        Invocation unsure = run("undo", "game", "--all-waves");
        assertThat(unsure.status()).isEqualTo(1);
        assertThat(unsure.out().get(0)).contains("FAILED", "au, staging-au", "--contexts");
        assertThat(ordered()).containsExactly("eu", "us");

        assertThat(run("undo", "game", "--all-waves", "--contexts", "au,us").status())
                .isZero();
        assertThat(ordered()).containsExactly("eu", "au", "us");
    }

    @Test
    void refusesAnotherBuildThanIsMeantAndFlagsThatDoNotGoWithIt() throws IOException {
        assertThat(run("undo", "game", "--all-waves", "--image", "game:7").status())
                .isEqualTo(1);
        assertThat(run("undo", "game", "--all-waves", "--to-revision", "1").status())
                .isEqualTo(2);
        assertThat(run("abort", "game", "--contexts", "au").status()).isEqualTo(2);
        assertThat(ordered()).isEmpty();
    }

    @Test
    void aPromotionPassesTheWaitAndTheNextOneTheFirstStep() throws IOException {
        assertThat(run("promote", "game", "--context", "us").out())
                .singleElement()
                .asString()
                .contains("past the wait for its leaders");
        assertThat(desks.get("us").orders()).extracting(OperatorOrder::getStep).containsExactly(-1);

        assertThat(run("promote", "game", "--context", "us").out())
                .singleElement()
                .asString()
                .contains("past step 1 of 1");
    }

    private void add(String context, String cluster, int target, int stable, String spec) throws IOException {
        var desk = new Desk(Files.createDirectory(directory.resolve(context)));
        desks.put(context, desk);
        contexts.add(Map.entry(context, desk.api));
        desk.release(target, spec);
        desk.keep(1, 1, "{'rollstream.dev/stable-at': '2030-01-01T00:00:00Z'}");
        desk.report("{cluster: '%s', targetRevision: '@%d', stableRevision: '@%d', release: {}}"
                .formatted(cluster, target, stable));
    }

    /** As the revision that was stable last before the present one. */
    private void keepGame2WithOtherSettings(String context) {
        desks.get(context)
                .keep(
                        2,
                        9,
                        "{'rollstream.dev/stable-at': '2030-01-02T00:00:00Z'}",
                        Desk.json("{spec: {template: {spec: {containers: [{image: 'game:2', args: ['-v']}]}}}}"));
    }

    private List<String> ordered() {
        return desks.keySet().stream()
                .filter(context -> !desks.get(context).orders().isEmpty())
                .toList();
    }

    private Invocation run(String... arguments) throws IOException {
        writeKubeconfig();
        return runAsWritten(arguments);
    }

    private void writeKubeconfig() throws IOException {
        InMemoryApi.writeKubeconfig(directory.resolve("kubeconfig"), contexts);
    }

    private Invocation runAsWritten(String... arguments) {
        return Invocation.of(
                Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig=" + directory.resolve("kubeconfig")))
                        .toArray(String[]::new));
    }
}
