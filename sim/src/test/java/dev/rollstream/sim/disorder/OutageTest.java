package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.SimStage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the lifeline does for a release while Kafka is down. */
class OutageTest extends ClosedLoop {
    @ParameterizedTest
    @CsvSource({"16, 12", "30, 12", "30, 24", "120, 16", "120, 45"})
    void anOutageInAReleaseRefusesNoPlayer(int matchSeconds, int secondsIntoTheRelease) {
        create(Manifest.ofBuffer(14));
        players.startTraffic(0.5, ofSeconds(matchSeconds));
        pass(150);
        release("v1");
        pass(secondsIntoTheRelease);
        restartScore();

        simulation.stopKafka(ofSeconds(60));
        pass(90);

        assertThat(score().failedAllocations()).isZero();
        assertThat(score().oldVersionBoots()).isZero();
    }

    /** With no actuator there is no lifeline, and only Agones replaces anything. */
    @Test
    void aStopOfEverythingCostsOnlyTheServersOfClosedSets() {
        create(Manifest.ofBuffer(14));
        players.startTraffic(0.5, ofSeconds(30));
        pass(150);
        release("v1");
        pass(16);
        int ordered = sets().stream()
                .filter(set -> !set.closing())
                .mapToInt(SimSet::replicas)
                .sum();

        simulation.stopEverything(ofSeconds(60));
        pass(59);

        assertThat(world.cluster().servers().list())
                .filteredOn(server ->
                        server.template().image().equals("v1") && server.stage().live())
                .hasSizeBetween(ordered - 1, ordered);
        await(() -> ready() >= 8, 20);
    }

    @Test
    void aForbiddenNamespaceTurnsStaleAndIsRefilled() {
        startABusyRelease();

        simulation.forbidNamespace(ofSeconds(90));
        pass(85);

        assertThat(simulation.published().orElseThrow().getFresh()).isFalse();
        expectTheReleaseToEndWithNoPlayerRefused();
    }

    @Test
    void aFleetWhoseDecisionsFailIsStalledAndRefilled() {
        startABusyRelease();

        simulation.failDecisions(ofSeconds(90));
        pass(85);

        assertThat(status().getPhase()).isEqualTo(Phase.Stalled);
        expectTheReleaseToEndWithNoPlayerRefused();
    }

    /** The abort closes the canary's server to players, and it comes back from its match while nothing is seen. */
    @Test
    void aReadyServerThatIsClosedToPlayersDoesNotCoverForAShrinkingSet() {
        create(Manifest.ofReplicas(2).withBudgets("1", "1").withSteps(new CanaryStep(100, null, null, null)));
        List<SimServer> matches = allocate(2);
        release("v1");
        await(() -> ready("v1") == 1, 30);
        assertThat(players.borrow(ofSeconds(10))).isPresent();
        simulation.operator().abort();
        awaitRollback(RollbackCause.Aborted, 5);
        simulation.stopIngest(ofSeconds(40));
        matches.forEach(match -> players.endMatch(now(match)));
        simulation.operator().resume();

        await(() -> ready("v1") == 2, 120);
    }

    @Test
    void aCanaryIsAborted() {
        create(Manifest.ofReplicas(10).withSteps(new CanaryStep(50, null, null, null)));
        release("v1");
        await(() -> ready("v1") == 5 && ready("v0") == 5, 120);

        abortInAnOutage();

        assertThat(score().lowestReady()).isGreaterThanOrEqualTo(8);
    }

    @Test
    void aReleaseThatHasReplacedEveryServerIsAbortedAndItsMatchesPlayOn() {
        create(Manifest.ofReplicas(12));
        release("v1");
        settle();
        List<SimServer> matches = allocate(2);
        pass(2);

        abortInAnOutage();

        assertThat(score().lowestReady()).isGreaterThanOrEqualTo(8);
        assertThat(matches)
                .map(this::now)
                .allMatch(match ->
                        match.stage() == SimStage.ALLOCATED && match.drain().refusing());
    }

    @Test
    void anUndoIsObeyed() {
        createWithAnEarlierRevision();
        simulation.stopKafka(ofSeconds(100));
        simulation.operator().undoTo("v0");

        await(() -> ready("v0") == 10 && ready("v1") == 0, 30);

        assertThat(openImages()).containsExactly("v0");
        awaitRollback(RollbackCause.Undone, 120);
    }

    @Test
    void anUndoToARevisionThatNoLongerBootsCostsNoServer() {
        createWithAnEarlierRevision();
        agones.setBehaviour("v0", Behaviour.cannotBePulled());
        simulation.stopKafka(ofSeconds(100));
        simulation.operator().undoTo("v0");

        pass(90);

        assertThat(openImages()).containsExactlyInAnyOrder("v0", "v1");
        assertThat(ready("v1")).isEqualTo(10);
    }

    @Test
    void anAbortThatIsTakenBackIsNotObeyed() {
        create(Manifest.ofReplicas(10));
        release("v1");
        settle();
        simulation.stopKafka(ofSeconds(100));
        simulation.operator().abort();
        simulation.operator().resume();

        pass(90);

        assertThat(openImages()).containsExactly("v1");
    }

    @Test
    void anUndoOfAFullFleetToARevisionThatNoLongerBootsLeavesTheWorkingSetOpen() {
        createWithAnEarlierRevision();
        List<SimServer> matches = allocate(10);
        pass(5);
        agones.setBehaviour("v0", Behaviour.cannotBePulled());
        simulation.stopKafka(ofMinutes(5));
        simulation.operator().undoTo("v0");
        pass(20);

        matches.forEach(match -> players.endMatch(now(match)));
        pass(60);

        assertThat(ready("v1")).isEqualTo(10);
    }

    @Test
    void anUndoOfAFullFleetTriesOneServerAndThenTakesOver() {
        createWithAnEarlierRevision();
        allocate(10);
        pass(5);
        simulation.stopKafka(ofMinutes(5));
        simulation.operator().undoTo("v0");
        pass(40);

        assertThat(ready("v0")).isEqualTo(1);
        assertThat(openImages()).containsExactly("v0");
        allocate(1);
        pass(40);
        assertThat(census.live()).isEqualTo(11);
    }

    @ParameterizedTest
    @CsvSource({"abort, 50", "undo, 50", "abort, 0", "undo, 0"})
    void aBuildThatWasTurnedBackDoesNotBecomeStableWhenItsFixIsApplied(String verb, int secondsBeforeTheFix) {
        releaseV1AndStopKafka();
        if (verb.equals("abort")) {
            simulation.operator().abort();
        } else {
            simulation.operator().undoTo("v0");
        }
        pass(secondsBeforeTheFix);

        release("v2", Behaviour.cannotBePulled());
        await(() -> status().getFleet().getTargetRevision().equals("v2"), 150);

        assertThat(status().getFleet().getStableRevision()).isEqualTo("v0");
        simulation.operator().abort();
        await(() -> ready("v0") == 10 && ready("v1") == 0, 120);
    }

    /** The second abort replaces the first one's annotation. */
    @Test
    void anAbortedBuildDoesNotBecomeStableWhenItsFixIsAbortedToo() {
        releaseV1AndStopKafka();
        simulation.operator().abort();
        pass(50);
        release("v2");
        simulation.operator().abort();

        awaitRollback(RollbackCause.Aborted, 120);

        assertThat(status().getFleet().getStableRevision()).isEqualTo("v0");
    }

    @Test
    void anAbortOfABuildThatNeverStartedReplacesNoServer() {
        releaseV1AndStopKafka();
        List<SimServer> serving = readyServers("v1");
        release("v2");
        simulation.operator().abort();

        awaitRollback(RollbackCause.Aborted, 150);
        pass(30);

        assertThat(readyServers("v1")).isEqualTo(serving);
        assertThat(openImages()).containsExactly("v1");
    }

    @Test
    void anAbortAfterAnUndoDoesNotTurnTheFleetToAnUnprovenCanary() {
        create(Manifest.ofReplicas(10).withSteps(new CanaryStep(20, null, null, null)));
        release("v1");
        await(() -> status().getPhase() == Phase.Paused, 120);
        simulation.stopKafka(ofMinutes(5));
        release("v2");
        simulation.operator().undoTo("v0");
        simulation.operator().abort();

        await(() -> ready("v0") == 10 && ready("v1") == 0, 120);

        assertThat(openImages()).containsExactly("v0");
    }

    private void startABusyRelease() {
        create(Manifest.ofBuffer(14));
        players.startTraffic(0.5, ofSeconds(30));
        pass(150);
        release("v1");
        pass(16);
    }

    private void expectTheReleaseToEndWithNoPlayerRefused() {
        await(() -> status().getPhase() == Phase.Complete, 120);
        assertThat(score().failedAllocations()).isZero();
    }

    /** It has replaced every server, and is not yet stable. */
    private void releaseV1AndStopKafka() {
        create(Manifest.ofReplicas(10));
        release("v1");
        settle();
        pass(10);
        simulation.stopKafka(ofSeconds(100));
    }

    private void createWithAnEarlierRevision() {
        create(Manifest.ofReplicas(10));
        create(spec.withImage("v1"));
        assertThat(status().getFleet().getStableRevision()).isEqualTo("v1");
    }

    /** The fleet goes back with no Kafka, and the orchestrator then finds nothing to undo. */
    private void abortInAnOutage() {
        restartScore();
        simulation.stopKafka(ofSeconds(100));
        simulation.operator().abort();

        await(() -> ready("v0") == 10 && ready("v1") == 0, 30);
        assertThat(openImages()).containsExactly("v0");
        List<SimServer> restored = readyServers("v0");

        awaitRollback(RollbackCause.Aborted, 120);
        pass(30);
        assertThat(readyServers("v0")).isEqualTo(restored);
        assertThat(simulation.referee().lifelineReports()).anyMatch(report -> report.contains("abort by on-call"));
    }
}
