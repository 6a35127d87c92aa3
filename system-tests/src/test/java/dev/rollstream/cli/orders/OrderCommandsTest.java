package dev.rollstream.cli.orders;

import static dev.rollstream.cli.cluster.Desk.named;
import static dev.rollstream.cli.cluster.Desk.revision;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.cluster.Desk;
import dev.rollstream.cli.cluster.KeptRevision;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class OrderCommandsTest {
    private Desk desk;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        desk = new Desk(directory);
    }

    @AfterEach
    void close() {
        desk.close();
    }

    private static final String STEPS = "steps: [{percent: 10}, {percent: 50}]";

    private static final String CHECKS = "analysis: [{name: 'lag', address: 'http://127.0.0.1:1', query: 'q', max: 1},"
            + " {name: 'errors', address: 'http://127.0.0.1:1', query: 'q', max: 1}]";

    private static String stableOn(int day) {
        return "{'rollstream.dev/stable-at': '2030-01-0" + day + "T00:00:00Z'}";
    }

    private void canary(int step) {
        desk.release(2, "{" + STEPS + "}");
        desk.report("{targetRevision: '@2', stableRevision: '@1', release: {lastOrder: 4, step: " + step + ", " + STEPS
                + "}}");
    }

    private void settled(int version) {
        desk.release(version, "{}");
        desk.report("{targetRevision: '@%d', stableRevision: '@%d', release: {}}".formatted(version, version));
    }

    private void rolledBack(int from, int to, int stable) {
        desk.release(from, "{" + STEPS + "}");
        desk.report(
                "{targetRevision: '@%d', stableRevision: '@%d', release: {rollback: {rejectedRevision: '@%d', toRevision: '@%d'}}}"
                        .formatted(to, stable, from, to));
    }

    private void assertWritesNothing(int status, String said, String... command) {
        List<OperatorOrder> before = desk.orders();
        Invocation run = desk.run(command);

        assertThat(run.status()).isEqualTo(status);
        assertThat(status == 0 ? run.out() : run.err())
                .singleElement()
                .asString()
                .contains(named(said));
        assertThat(desk.orders()).isEqualTo(before);
    }

    private OperatorOrder given(String... command) {
        long before =
                desk.orders().stream().mapToLong(OperatorOrder::getSerial).max().orElse(0);
        Invocation run = desk.run(command);
        assertThat(run.err()).isEmpty();
        assertThat(run.status()).isZero();
        OperatorOrder last = desk.orders().get(desk.orders().size() - 1);
        assertThat(last.getSerial()).isGreaterThan(before);
        return last;
    }

    @Test
    void anOrderNamesItsRevisionItsGiverAndItsReasonAndLeavesTheSpecAlone() {
        canary(0);

        assertThat(given("pause", "fleetrollout/game", "--reason", "a \"spike\"\nof lag"))
                .isEqualTo(new OperatorOrder(
                        5L, OrderVerb.PAUSE, revision(2), "sim", "a \"spike\"\nof lag", null, null, List.of()));
        assertThat(desk.game().generation()).isOne();
    }

    @Test
    void tellsAProgramWhetherItWasGivenNeedlessOrRefused() {
        canary(0);

        Invocation given = desk.run("promote", "game", "--reason=ok", "-o", "json");
        Invocation needless = desk.run("resume", "game", "-o", "json");
        Invocation refused = desk.run("close", "game", "--all", "-o", "json");

        assertThat((Object) Desk.json(String.join("", given.out())).without("context"))
                .isEqualTo(Desk.json("""
                        {verdict: 'given', message: 'promoting @2 past step 1 of 2', cluster: null, namespace: 'default',
                         name: 'game', order: {serial: 5, verb: 'PROMOTE', revision: '@2', by: 'sim', reason: 'ok', step: 0,
                         toRevision: null, protocols: []}}
                        """));
        assertThat(List.of(needless, refused))
                .map(run -> run.status() + " "
                        + Desk.json(String.join("", run.out())).retain("verdict", "order"))
                .containsExactly(
                        "0 {\"verdict\":\"unchanged\",\"order\":null}", "1 {\"verdict\":\"refused\",\"order\":null}");
        assertThat(refused.err()).singleElement().asString().contains("cannot close", "no oldClients");
    }

    @Test
    void anOrderThatTheAnnotationsHaveNoRoomForLosesItsReasonAndThenGoesInLabels() {
        canary(0);
        leaveRoomFor(120);
        Invocation pause = desk.run("pause", "game", "--reason", "x".repeat(200));
        leaveRoomFor(0);
        Map<String, String> full = desk.game().getMetadata().getAnnotations();

        Invocation abort = desk.run("abort", "game");

        assertThat(pause.out()).singleElement().asString().contains("no room for the reason");
        assertThat(abort.out()).singleElement().asString().contains("aborting", "no room for your name");
        assertThat(desk.game().getMetadata().getAnnotations()).isEqualTo(full);
        assertThat(desk.orders())
                .map(order -> order.getSerial() + " " + order.getVerb() + " " + order.getBy())
                .containsExactly("5 PAUSE sim", "6 ABORT an unknown user");
        assertWritesNothing(0, "already rolled back", "abort", "game");

        leaveRoomFor(1000);
        given("resume", "game");
        assertThat(given("abort", "game").getBy()).isEqualTo("sim");
        assertThat(desk.game().getMetadata().getLabels()).isEmpty();
    }

    /** Kubernetes allows 256 KiB of keys and values together. */
    private void leaveRoomFor(int bytes) {
        var rollout = desk.game();
        Map<String, String> annotations = rollout.getMetadata().getAnnotations();
        annotations.put("notes", "");
        int used = annotations.entrySet().stream()
                .mapToInt(entry -> entry.getKey().length() + entry.getValue().length())
                .sum();
        annotations.put("notes", "é" + "x".repeat((256 << 10) - used - bytes - 2));
        desk.client.resource(rollout).update();
    }

    @Test
    void ordersThatTheOrchestratorHasNotSeenYetCount() {
        canary(0);

        assertWritesNothing(0, "`promote` passes a step", "resume", "game");
        given("pause", "game");
        assertWritesNothing(0, "already paused by sim", "pause", "game");
        assertThat(given("resume", "game").getSerial()).isEqualTo(6);
        assertThat(given("promote", "game").getStep()).isZero();
        assertThat(given("promote", "game").getStep()).isOne();
        assertWritesNothing(0, "already passed its steps", "promote", "game");
        given("abort", "game");
        assertWritesNothing(0, "already rolled back to @1", "abort", "game");
        assertWritesNothing(1, "@2 has been rolled back", "promote", "game");
    }

    @Test
    void ordersThatAreGivenAtOnceGetSerialsOfTheirOwn() {
        canary(0);

        List<CompletableFuture<Invocation>> runs = Stream.of("pause", "abort")
                .map(verb ->
                        CompletableFuture.supplyAsync(() -> desk.run(verb, "game"), task -> new Thread(task).start()))
                .toList();

        long given = runs.stream()
                .map(CompletableFuture::join)
                .filter(run -> run.status() == 0)
                .count();
        assertThat(given).isPositive();
        assertThat(desk.orders())
                .extracting(OperatorOrder::getSerial)
                .hasSize((int) given)
                .doesNotHaveDuplicates();
    }

    @Test
    void noOrderLiftsThePauseOfTheSpec() {
        desk.release(1, "{paused: true}");

        assertWritesNothing(1, "spec.paused", "resume", "game");
    }

    @Test
    void resumeTriesARejectedTemplateAgainButNotOnceTheTemplateHasChanged() {
        rolledBack(2, 1, 1);
        desk.release(3, "{}");
        assertWritesNothing(0, "not rolled back", "resume", "game");

        desk.release(2, "{}");
        assertThat(given("resume", "game").getRevision()).isEqualTo(revision(2));
    }

    @Test
    void theStepOfAnEarlierTemplateIsNotPromoted() {
        canary(1);
        desk.release(3, "{" + STEPS + "}");

        assertWritesNothing(1, "does not show the release of @3", "promote", "game");
        assertThat(given("promote", "game", "--full"))
                .returns(null, OperatorOrder::getStep)
                .returns(revision(3), OperatorOrder::getRevision);
    }

    @Test
    void abortNeedsAReleaseAndARevisionToReturnTo() {
        desk.release(1, "{}");
        assertWritesNothing(1, "no revision is stable", "abort", "game");
        settled(1);
        assertWritesNothing(1, "no release is under way", "abort", "game");

        desk.release(2, "{}");
        assertThat(given("abort", "game").getRevision()).isEqualTo(revision(2));
    }

    @Test
    void undoReturnsToTheStableRevisionDuringARelease() {
        canary(0);

        assertThat(given("undo", "game").getToRevision()).isEqualTo(revision(1));
    }

    @Test
    void undoGoesToTheLastStableRevisionAndNeverToOneThatWasOnlyTried() {
        desk.keep(1, 1, stableOn(1));
        desk.keep(2, 2, "{}");
        desk.keep(3, 3, stableOn(3));
        settled(3);

        assertThat(desk.run("undo", "game").out())
                .singleElement()
                .asString()
                .contains(named("going back to @1 (game:1)"));
        assertThat(desk.orders()).extracting(OperatorOrder::getToRevision).containsExactly(revision(1));
    }

    @Test
    void undoGoesByWhenARevisionWasStableAndNotByWhenItWasLastTried() {
        desk.keep(2, 2, stableOn(2));
        desk.keep(3, 1, stableOn(1));
        desk.keep(4, 3, stableOn(3));
        settled(3);

        assertThat(given("undo", "game").getToRevision()).isEqualTo(revision(2));
    }

    @Test
    void undoDoesNotGuessWhereNoRevisionIsKnownToHaveBeenStable() {
        desk.keep(1, 1, "{}");
        desk.keep(2, 2, "{'rollstream.dev/stable-at': 'no time'}");
        desk.keep(3, 3, "{}");
        settled(3);

        assertWritesNothing(1, "--to-revision or --to-image", "undo", "game");
        assertWritesNothing(1, "no revision with the image game:9", "undo", "game", "--to-image", "game:9");
        assertThat(given("undo", "game", "--to-image", "game:1").getToRevision())
                .isEqualTo(revision(1));
    }

    @Test
    void anImageThatSeveralRevisionsHaveIsNoPlaceToGoBackTo() {
        desk.keep(1, 1, "{}");
        desk.keep(2, 2, "{}", Desk.template(1));
        settled(3);

        assertWritesNothing(1, "with the image game:1, numbers 1, 2", "undo", "game", "--to-image", "game:1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pause", "resume", "promote", "abort", "undo"})
    void anOrderThatIsMeantForAnotherRevisionIsRefused(String verb) {
        desk.keep(6, 3, "{}");
        desk.keep(7, 2, "{}");
        canary(0);
        if (verb.equals("resume")) {
            given("pause", "game");
        }

        assertWritesNothing(1, "image game:3, and the rollout is at @2 (game:2)", verb, "game", "--image", "game:3");
        assertWritesNothing(1, "is at @2", verb, "game", "--revision", revision(3));
        assertWritesNothing(1, "is at @2", verb, "game", "--revision", "6");
        assertWritesNothing(1, "is at @2", verb, "game", "--revision", revision(2), "--image", "game");
        assertWritesNothing(2, "expected", verb, "game", "--image", "");
        assertThat(given(verb, "game", "--image", "game:2", "--revision", "7").getRevision())
                .isEqualTo(revision(2));
    }

    @Test
    void whileTheSpecCannotBeUsedAnOrderIsForTheOneInForce() {
        desk.release(3, "{replicas: -1}");
        desk.report("""
                {targetRevision: '@2', stableRevision: '@1', usableSpec: {revision: '@2', spec: {replicas: 4, template: %s}}}
                """.formatted(Desk.template(2)));

        assertThat(given("abort", "game", "--image", "game:2").getRevision()).isEqualTo(revision(2));
    }

    @Test
    void aTemplateThatComesBetweenTheCheckAndTheWriteIsCheckedToo() {
        canary(0);
        var overtaken = new OrderCommand(OrderVerb.PAUSE) {
            @Override
            Answer judge(ExpectedState expected, Supplier<List<KeptRevision>> history) {
                desk.release(3, "{}");
                return new Answer.Give("pausing");
            }
        };
        CommandLine.populateCommand(overtaken, "game", "--image", "game:2", "--kubeconfig", desk.kubeconfig.toString());

        assertThatThrownBy(overtaken::run).hasMessageContaining(named("is at @3 (game:3)"));
        assertThat(desk.orders()).isEmpty();
    }

    @Test
    void toUndoABuildThatHasBeenRolledBackGoesNoFurtherBack() {
        IntStream.rangeClosed(1, 3).forEach(version -> desk.keep(version, version, stableOn(version)));
        rolledBack(3, 2, 2);

        assertWritesNothing(0, "already rolled back to @2", "undo", "game", "--image", "game:3");
        assertWritesNothing(1, "is at @3 (game:3), rolled back to @2", "resume", "game", "--image", "game:2");
        assertThat(given("undo", "game", "--image", "game:2").getToRevision()).isEqualTo(revision(1));
        assertWritesNothing(0, "already rolled back to @1", "abort", "game", "--image", "game:3");
    }

    @ParameterizedTest
    @CsvSource({"--full=false, 0", "--full=true,"})
    void promoteEndsTheWaitForChecksOfAReleaseWithNoSteps(String flag, Integer step) {
        desk.release(2, "{" + CHECKS + "}");
        desk.report("{targetRevision: '@2', stableRevision: '@1', release: {awaitingChecks: true, step: 0, "
                + "analysis: [{name: 'lag', passing: true}, {name: 'errors', passing: false}]}}");

        assertThat(desk.run("promote", "game", flag).out())
                .containsExactly(
                        named(
                                "default/game (context sim): promoting @2 past its trial, overruling the wait for the check errors"));
        assertThat(desk.orders()).singleElement().returns(step, OperatorOrder::getStep);
        assertWritesNothing(0, "already passed its trial", "promote", "game");
    }

    @Test
    void promoteEndsTheWaitForAFetchAndPassesNoStepWithItUnlessItIsFull() {
        String fetching = "{targetRevision: '@2', stableRevision: '@1', release: {prePull: {phase: 'Fetching'}}}";
        desk.release(2, "{prePull: {}, " + STEPS + "}");
        desk.report(fetching);
        assertWritesNothing(1, "still being fetched", "promote", "game");

        desk.release(2, "{prePull: {}}");
        desk.report(fetching);
        assertThat(given("promote", "game").getStep()).isNull();
    }

    @Test
    void undoPassesOverARevisionThatWasRolledBack() {
        desk.keep(1, 1, stableOn(1));
        desk.keep(2, 2, stableOn(2).replace("}", ", 'rollstream.dev/rejected': 'Undone'}"));
        desk.keep(3, 3, "{}");
        settled(3);

        assertThat(given("undo", "game").getToRevision()).isEqualTo(revision(1));
        assertThat(given("undo", "game", "--to-revision", "2").getToRevision()).isEqualTo(revision(2));
        assertWritesNothing(0, "@2 (game:2) is already the target", "undo", "game", "--to-revision", revision(2));
        assertWritesNothing(1, "no revision 9", "undo", "game", "--to-revision", "9");
    }

    @Test
    void aSecondUndoOrAnAbortNeverBringsBackWhatWasUndone() {
        IntStream.rangeClosed(1, 3).forEach(version -> desk.keep(version, version, stableOn(version)));
        rolledBack(3, 2, 3);
        assertWritesNothing(0, "already going back to @2", "undo", "game");
        assertWritesNothing(1, "`resume` returns to @3", "abort", "game");

        rolledBack(3, 2, 2);
        assertThat(given("undo", "game").getToRevision()).isEqualTo(revision(1));
    }

    @Test
    void aSecondCloseRepeatsWhatTheFirstHasYetToDo() {
        desk.release(3, "{oldClients: {label: 'protocol'}}");
        String since = "keptAt: '2030-01-01T00:00:00Z'";
        desk.report(("{updatedAt: '2030-01-01T00:00:00Z', startedAt: '2030-01-01T00:00:00Z', targetRevision: '@3',"
                        + " stableRevision: '@3', release: {kept: [{protocol: '7', revision: '@1', %s},"
                        + " {protocol: '8', revision: '@2', %s}]}}")
                .formatted(since, since));

        assertWritesNothing(2, "either --protocol or --all", "close", "game");
        assertWritesNothing(1, "protocol 9 is not kept; it keeps protocols 7, 8", "close", "game", "--protocol=9");
        assertThat(given("close", "game", "--protocol=7").getProtocols()).containsExactly("7");
        assertWritesNothing(0, "already closed protocol 7", "close", "game", "--protocol=7");
        assertThat(given("close", "game", "--all").getProtocols()).containsExactly("7", "8");
        assertWritesNothing(0, "no protocol is kept open", "close", "game", "--all");
    }

    @Test
    void closeDoesNotPassForDoneWhileAStepKeepsTheOldProtocolServing() {
        desk.release(2, "{oldClients: {label: 'protocol'}}");
        desk.report("{updatedAt: '2030-01-01T00:00:00Z', startedAt: '2030-01-01T00:00:00Z', targetRevision: '@2',"
                + " stableRevision: '@1', release: {protocolsDiffer: true}}");

        assertWritesNothing(1, "the stable revision serves until the release has passed", "close", "game", "--all");
        settled(2);
        assertWritesNothing(1, "its spec has no oldClients", "close", "game", "--all");
    }

    @Test
    void mistakesAreExplained() {
        settled(1);

        assertWritesNothing(1, "no revision before @1 is known", "undo", "game");
        assertWritesNothing(0, "the spec has no steps", "promote", "game");
        assertWritesNothing(1, "no FleetRollout game in namespace other", "pause", "game", "-n", "other");
        assertWritesNothing(2, "a NodeRollout has spec.paused", "pause", "noderollout/game");
        assertWritesNothing(2, "255 characters", "pause", "game", "--reason", "x".repeat(256));
        assertWritesNothing(2, "cannot be used with", "undo", "game", "--to-revision", "1", "--to-image", "game:1");
        desk.api.setAway(true);
        assertThat(desk.run("pause", "game").err()).singleElement().asString().contains("HTTP 503");
    }
}
