package dev.rollstream.cli.status;

import static dev.rollstream.cli.cluster.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.cluster.Desk;
import dev.rollstream.cli.cluster.NamedRevision;
import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.options.RolloutName;
import dev.rollstream.kubernetes.NodeRollout;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitTest {
    private Desk desk;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        desk = new Desk(directory);
    }

    @AfterEach
    void close() {
        desk.close();
    }

    private static final String ROLLED_BACK =
            "phase: 'RolledBack', message: 'aborted', targetRevision: '@1', stableRevision: '@1', "
                    + "release: {rollback: {rejectedRevision: '@2', toRevision: '@1'}}";

    private static final String ONLY_THE_FIRST = "{revision: '@1', ready: 4}, {revision: '@2', allocated: 3}";

    private Invocation look(String... flags) {
        return desk.run(Stream.concat(Stream.of("status", "game", "--wait", "--timeout", "0s"), Stream.of(flags))
                .toArray(String[]::new));
    }

    private void undoTheSecondRelease() {
        desk.keep(1, 1, "{}");
        desk.release(2, "{}");
        desk.report("{phase: 'Complete', targetRevision: '@2', stableRevision: '@2'}");
        assertThat(desk.run("undo", "game", "--to-revision", "1").status()).isZero();
    }

    private void goingBack(int to, String cause, int lastOrder, String revisions) {
        desk.report("""
                {phase: 'RolledBack', message: '%s', targetRevision: '@%d', stableRevision: '@2', spare: 4, floor: 3,
                 revisions: [%s],
                 release: {lastOrder: %d, rollback: {rejectedRevision: '@2', toRevision: '@%d', cause: '%s'}}}
                """.formatted(cause, to, revisions, lastOrder, to, cause));
    }

    @Test
    void aWaitThatFollowsAnUndoEndsOnlyWhenTheUndoIsDone() throws InterruptedException {
        undoTheSecondRelease();
        goingBack(1, "Undone", 1, "{revision: '@1', booting: 1}, {revision: '@2', ready: 4}");
        assertThat(look().status())
                .as("the release is lost, whenever the time is up")
                .isEqualTo(3);

        List<String> told = new ArrayList<>();
        try (var namespace = desk.namespace()) {
            var last = waitForGame(namespace).until(Duration.ofMinutes(1), news -> {
                told.add(news);
                goingBack(1, "Undone", 1, ONLY_THE_FIRST);
            });

            assertThat(told).hasSize(1);
            assertThat(last.verdict()).isEqualTo(WaitResult.ROLLED_BACK);
        }
    }

    @Test
    void aReleaseThatIsUndoneWhileItIsAwaitedFailsAtOnce() {
        desk.keep(1, 1, "{}");
        desk.release(2, "{}");
        var awaited = AwaitedRelease.of(desk.game(), Goal.RELEASED);
        desk.run("undo", "game", "--to-revision", "1");
        goingBack(1, "Undone", 1, "{revision: '@2', ready: 4}");

        assertThat(awaited.judge(desk.game()).verdict()).isEqualTo(WaitResult.ROLLED_BACK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {revision: '@1', ready: 4}, {revision: '@2', allocated: 3}   | 0
            {revision: '@1', ready: 4}, {revision: '@2', ready: 1}       | 4
            {revision: '@1', ready: 4}, {revision: '@2', booting: 1}     | 4
            {revision: '@1', ready: 4}, {revision: '@2', setReplicas: 2} | 4
            {revision: '@1', ready: 3, booting: 1}                       | 4
            {revision: '@1', ready: 3, booting: 1, allocated: 9}         | 0
            {revision: '@1', ready: 2, booting: 2, allocated: 9}         | 4
            """)
    void aRollbackIsDoneWhenItsRevisionServesAloneWithItsBufferReady(String revisions, int status) {
        undoTheSecondRelease();
        goingBack(1, "Undone", 1, revisions);

        assertThat(look("--for", "rollback").status()).isEqualTo(status);
    }

    @Test
    void neitherAnEarlierRollbackNorAFailedOrOverruledUndoIsItsSuccess() {
        undoTheSecondRelease();
        goingBack(1, "Aborted", 0, ONLY_THE_FIRST);
        assertThat(look("--for", "rollback").status()).isEqualTo(4);

        goingBack(2, "TooManyFailures", 1, "{revision: '@2', ready: 4}");
        Invocation failed = look("--for", "rollback", "-o", "json");
        assertThat(failed.status()).isEqualTo(3);
        assertThat(json(failed.out().get(0)).path("verdict").stringValue()).isEqualTo("undo-failed");

        goingBack(3, "Undone", 2, "{revision: '@3', ready: 4}");
        assertThat(look("--for", "rollback").status()).isEqualTo(5);

        desk.report("{phase: 'Complete', targetRevision: '@2', stableRevision: '@2', release: {lastOrder: 2}}");
        assertThat(look("--for", "rollback").status()).isEqualTo(5);
    }

    @Test
    void onlyAWaitForStableWaitsForProbation() {
        desk.release(2, "{}");
        for (String phase : List.of("Complete", "Paused")) {
            desk.report("{phase: '" + phase + "', targetRevision: '@2', stableRevision: '@1', "
                    + "release: {probationEndsAt: '2030-01-01T00:00:00Z'}}");
            assertThat(look().status()).as(phase).isZero();
            assertThat(look("--for", "stable").status()).as(phase).isEqualTo(4);
        }

        desk.report("{phase: 'Complete', targetRevision: '@2', stableRevision: '@2'}");
        assertThat(look("--for", "stable").status()).isZero();

        goingBack(1, "Undone", 0, ONLY_THE_FIRST);
        assertThat(look("--for", "stable").status()).isEqualTo(3);
    }

    @Test
    void aReleaseThatWaitsForItsChecksIsNotReleased() {
        desk.release(2, "{}");
        desk.report("{phase: 'Paused', targetRevision: '@2', stableRevision: '@1', revisions: [{revision: '@2', "
                + "ready: 1}], release: {awaitingChecks: true, step: 0, bakingSince: '2030-01-01T00:00:00Z'}}");

        assertThat(look().status()).isEqualTo(4);
    }

    @Test
    void aWaitThatNamesItsBuildTakesNoOtherForIt() {
        desk.release(3, "{}");
        desk.report("{phase: 'Complete', targetRevision: '@3'}");

        assertThat(look("--image", "game:2").status()).isEqualTo(5);
        assertThat(look("--image", "game:3").status()).isZero();
    }

    private static Wait waitForGame(Namespace namespace) {
        return new Wait(namespace, new RolloutName.Converter().convert("game"), Goal.RELEASED, new NamedRevision());
    }

    @ParameterizedTest
    @CsvSource({"Complete, 0", "Draining, 0", "Progressing, 4", "Paused, 4", "Stalled, 4"})
    void succeedsOnceOnlyTheNewRevisionTakesMatches(String phase, int status) {
        desk.release(2, "{}");
        desk.report("{phase: '" + phase + "', targetRevision: '@2', stableRevision: '@1'}");

        assertThat(look().status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            targetRevision: '@2', templateRefusal: 'ports: hostPort cannot be set' | the template is refused: ports: hostPort cannot be set
            targetRevision: '@1', specProblem: 'spec.replicas must be a number'    | the spec cannot be used: spec.replicas must be a number
            """)
    void whatOnlyAnEditCanMendFailsAtOnceInTheRefusersWords(String fields, String message) {
        desk.release(2, "{}");
        desk.report("{phase: 'Stalled', stableRevision: '@1', " + fields + "}");

        Invocation failed = look("-o", "json");

        assertThat(failed.status()).isEqualTo(3);
        assertThat((Object) json(failed.out().get(0)))
                .isEqualTo(json("{verdict: 'refused', message: '" + message + "', generation: 1, revision: '@2'}"));
        desk.release(3, "{}");
        assertThat(look().status()).as("the refusal of an earlier generation").isEqualTo(4);
    }

    @Test
    void anUndoToATemplateThatIsRefusedFailsAtOnce() {
        undoTheSecondRelease();
        desk.report(
                "{phase: 'RolledBack', targetRevision: '@1', stableRevision: '@2', templateRefusal: 'no', revisions: [{revision: '@2', ready: 4}], "
                        + "release: {lastOrder: 1, rollback: {rejectedRevision: '@2', toRevision: '@1', cause: 'Undone'}}}");

        assertThat(look("--for", "rollback").status()).isEqualTo(3);
    }

    @Test
    void aPauseWithNoReleaseToHoldIsNoReasonToWait() {
        desk.release(1, "{paused: true}");
        desk.report(
                "{phase: 'Paused', targetRevision: '@1', stableRevision: '@1', revisions: [{revision: '@2', ready: 1}]}");
        assertThat(look().status()).isEqualTo(4);

        desk.report(
                "{phase: 'Paused', targetRevision: '@1', stableRevision: '@1', revisions: [{revision: '@1', ready: 1}]}");
        assertThat(look().status()).isZero();
    }

    @Test
    void theVerdictOfAnEarlierGenerationIsNone() {
        desk.release(1, "{}");
        desk.report("{phase: 'Complete', targetRevision: '@1'}");
        desk.release(1, "{replicas: 5}");

        assertThat(look().out())
                .containsExactly("default/game (context sim): timed out; waiting for rollstream to see generation 2");
    }

    @Test
    void aRollbackFailsUntilItIsResumed() {
        desk.release(2, "{}");
        desk.report("{" + ROLLED_BACK + "}");
        Invocation failed = desk.run("status", "game", "--wait", "-o", "json");
        assertThat(failed.status()).isEqualTo(3);
        assertThat((Object) json(failed.out().get(0)))
                .isEqualTo(json(
                        "{verdict: 'rolled-back', message: 'RolledBack: aborted', generation: 1, revision: '@2'}"));

        desk.run("resume", "game");
        assertThat(look().out())
                .containsExactly("default/game (context sim): timed out; waiting for rollstream to see order 1");
    }

    @Test
    void aLaterTemplateOrAnotherLifeOfTheNameSupersedesTheRelease() {
        desk.release(2, "{}");
        var awaited = AwaitedRelease.of(desk.game(), Goal.RELEASED);
        desk.release(3, "{}");
        desk.report("{phase: 'Complete', targetRevision: '@3'}");
        assertThat(awaited.judge(desk.game()).verdict()).isEqualTo(WaitResult.SUPERSEDED);

        desk.release(2, "{}");
        assertThat(awaited.judge(desk.game()).verdict()).isEqualTo(WaitResult.PENDING);

        desk.client.resource(desk.game()).delete();
        desk.release(2, "{}");
        desk.report("{phase: 'Complete', targetRevision: '@2'}");
        assertThat(awaited.judge(desk.game()).verdict()).isEqualTo(WaitResult.SUPERSEDED);
    }

    @Test
    void waitsOutAnOutageOfTheApiServer() throws InterruptedException {
        desk.release(2, "{}");
        try (var namespace = desk.namespace()) {
            var last = waitForGame(namespace).until(Duration.ofMinutes(1), news -> {
                boolean noticed = news.contains("HTTP 503");
                desk.api.setAway(!noticed);
                if (noticed) {
                    desk.report("{phase: 'Complete', targetRevision: '@2'}");
                }
            });

            assertThat(last.verdict()).isEqualTo(WaitResult.RELEASED);
        }
    }

    @ParameterizedTest
    @CsvSource({"Complete, 0", "Draining, 4"})
    void aNodeRolloutIsDoneOnlyWhenItIsComplete(String phase, int status) {
        desk.api.apply(
                json("{apiVersion: 'rollstream.dev/v1', kind: 'NodeRollout', metadata: {name: 'game'}, spec: {}}"));
        NodeRollout nodes =
                desk.client.resources(NodeRollout.class).withName("game").get();
        nodes.setStatus(json("{observedGeneration: 1, phase: '" + phase + "'}"));
        desk.client.resource(nodes).updateStatus();

        assertThat(look().status()).isEqualTo(status);
        assertThat(look("--for", "stable").err()).singleElement().asString().contains("a FleetRollout");
    }

    @ParameterizedTest
    @CsvSource({
        "status --wait, 2, needs a NAME",
        "status game --timeout 1m, 2, --timeout needs --wait",
        "status game --for stable, 2, --for needs --wait",
        "status game --wait --for ever, 2, --for",
        "status game --wait --timeout 5, 2, expected a duration",
        "status game --wait --at 1m, 2, --at cannot be used",
        "status game --wait -n other, 1, game in namespace other"
    })
    void mistakesAreExplained(String command, int status, String said) {
        desk.release(1, "{}");
        Invocation run = desk.run(command.split(" "));

        assertThat(run.status()).isEqualTo(status);
        assertThat(run.err()).singleElement().asString().contains(said);
    }
}
