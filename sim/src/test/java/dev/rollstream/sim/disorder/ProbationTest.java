package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The comparison with the stable revision, and what a revision must show before it is stable. */
class ProbationTest extends ClosedLoop {
    private static final Behaviour SOUND = bootsIn(1);

    private void createWithARecord(Behaviour stable, int seconds) {
        agones.setUsualBehaviour(stable);
        create(Manifest.ofBuffer(20));
        players.startTraffic(2, ofSeconds(8));
        pass(seconds);
    }

    private String stable() {
        return status().getFleet().getStableRevision();
    }

    @Test
    void oneMatchInFiveThatCrashesIsRolledBackOnTheEvidence() {
        createWithARecord(SOUND, 60);
        release("v1", SOUND.crashingInMatches(0.2, ofSeconds(4)));

        awaitRollback(RollbackCause.TooManyFailures, 120);

        Evidence evidence = releaseStatus().getRollback().getEvidence();
        assertThat(evidence.getComparison()).isEqualTo(Comparison.Worse);
        assertThat(evidence.getTarget().getCrashedMatches())
                .isEqualTo(score().crashedMatches())
                .isLessThanOrEqualTo(8);
        assertThat(releaseStatus().getRollback().getMessage())
                .contains(" of v1 crashed, against 0 of " + evidence.getStable().getPlayed() + " on v0");
        assertThat(score().failedAllocations()).isZero();
    }

    @Test
    void aBuildThatCrashesAsOftenAsTheStableOneIsAccepted() {
        createWithARecord(SOUND.crashingInMatches(0.2, ofSeconds(4)), 120);
        release("v1");

        await(() -> "v1".equals(stable()), 200);

        // Once it is stable, one match in five is close enough to the alarm for a crashing build to set it off by
        // chance.
        assertThat(simulation.referee().states())
                .filteredOn(state -> Rulings.isOnProbation(state.getFleet()))
                .isNotEmpty()
                .noneMatch(state -> state.getPhase() == Phase.Stalled);
    }

    @Test
    void crashesThatEndSoonerThanSoundMatchesAreNoEvidenceByThemselves() {
        agones.setUsualBehaviour(SOUND.crashingInMatches(0.03, ofSeconds(20)));
        create(Manifest.ofBuffer(10));
        players.startTraffic(1, ofMinutes(8));
        pass(900);
        release("v1");
        pass(470);

        assertThat(releaseStatus().getEvidence().getTarget().getPlayed()).isZero();
        assertThat(releaseStatus().getEvidence().getTarget().getCrashedMatches())
                .isGreaterThan(5);
        assertThat(status().getPhase()).isEqualTo(Phase.Draining);
    }

    @Test
    void aMatchThatIsRunningKeepsTheRevisionOnProbationUntilItsTimeIsUp() {
        create(Manifest.ofReplicas(4).withRules(rules -> rules.setProbationSeconds(600)));
        release("v1");
        settle();
        allocate(1);
        pass(580);

        assertThat(List.of(status().getPhase(), stable())).containsExactly(Phase.Complete, "v0");
        assertThat(releaseStatus().getProbationEndsAt()).isAfter(world.instant());
        await(() -> "v1".equals(stable()), 30);
    }

    @Test
    void withProbationOffAMinuteAloneIsEnough() {
        create(Manifest.ofReplicas(4).withRules(rules -> rules.setProbationSeconds(0)));
        release("v1");
        settle();
        allocate(1);

        await(() -> "v1".equals(stable()), 62);
    }

    @Test
    void matchesThatCrashUnseenDoNotEndProbation() {
        create(Manifest.ofReplicas(4));
        release("v1");
        settle();
        List<SimServer> matches = allocate(3);
        pass(100);
        simulation.stopIngest(ofSeconds(10));
        matches.forEach(match -> agones.crash(match, Exit.ERROR_CODE));
        pass(300);

        assertThat(stable()).isEqualTo("v0");
    }

    @Test
    void scalingToNothingDoesNotEndProbationWhileMatchesRun() {
        create(Manifest.ofReplicas(4));
        release("v1");
        settle();
        allocate(2);
        apply(spec.withReplicas(0));
        pass(100);
        assertThat(stable()).isEqualTo("v0");

        players.endMatches(2);
        await(() -> "v1".equals(stable()), 10);
    }

    @Test
    void aBuildThatExitsSoonAfterReadyIsRolledBackThoughPlayersTakeMostOfItsServersFirst() {
        agones.quirks().packedAllocation(true);
        createWithARecord(SOUND, 60);
        release(
                "v1",
                SOUND.with(new Behaviour.Crash(Behaviour.Trigger.UPTIME, 1, random -> ofSeconds(9), Exit.CODE_ZERO)));
        apply(spec.withRules(rules -> rules.setMaxFailures(Manifest.amount("100%"))));

        awaitRollback(RollbackCause.TooManyFailures, 40);
    }

    @ParameterizedTest
    @EnumSource(names = {"ERROR_CODE", "FAILED_HEALTH_CHECK"})
    void theOnlyMatchCrashingDoesNotEndProbation(Exit exit) {
        create(Manifest.ofReplicas(4));
        release("v1");
        settle();
        SimServer match = allocate(1).get(0);
        pass(300);
        agones.crash(match, exit);
        pass(300);

        assertThat(releaseStatus().getEvidence().getComparison()).isEqualTo(Comparison.Suspect);
        release("v2");
        pass(5);
        assertThat(stable()).isEqualTo("v0");
    }

    @Test
    void oneServerThatHangsDuringProbationRollsNothingBack() {
        create(Manifest.ofReplicas(8).withRules(rules -> rules.setProgressDeadlineSeconds(60)));
        release("v1");
        settle();
        List<SimServer> matches = allocate(2);
        agones.setBehaviour("v1", Behaviour.hangs());
        players.endMatch(matches.get(0));
        pass(300);

        assertThat(List.of(status().getPhase(), stable())).containsExactly(Phase.Complete, "v0");
    }

    @Test
    void bothRecordsOutlastTheLossOfKafka() {
        createWithARecord(SOUND, 60);
        release(spec.withImage("v1").withSteps(new CanaryStep(50, null, null, null)));
        pass(30);
        players.stopTraffic();
        pass(30);
        Evidence before = releaseStatus().getEvidence();

        simulation.loseKafka();
        pass(30);

        assertThat(before.getTarget().getPlayed()).isPositive();
        assertThat(simulation.published().orElseThrow().getFleet().getRelease().getEvidence())
                .isEqualTo(before);
    }

    @Test
    void aStepsPauseDoesNotRunWhileTheViewIsStale() {
        create(Manifest.ofReplicas(8).withSteps(new CanaryStep(25, 120, null, null)));
        release("v1");
        await(() -> status().getPhase() == Phase.Paused, 60);
        pass(20);

        simulation.stopIngest(ofMinutes(5));
        pass(300 + 90);

        assertThat(releaseStatus().getStep()).isZero();
        await(() -> releaseStatus().getStep() == 1, 30);
    }

    @Test
    void theBakeDoesNotRunWhileKafkaIsDown() {
        create(Manifest.ofReplicas(8).withRules(rules -> rules.setBakeSeconds(200)));
        release("v1");
        settle();

        simulation.stopKafka(ofMinutes(5));
        pass(300 + 170);

        assertThat(stable()).isEqualTo("v0");
        await(() -> "v1".equals(stable()), 50);
    }

    @Test
    void aMinuteThatNobodyWatchedMakesNoBuildStable() {
        create(Manifest.ofReplicas(2));
        release("v1", bootsIn(1).crashingAfter(ofSeconds(12)));
        await(() -> census.idle("v0") == 0 && status().getPhase() == Phase.Complete, 10);

        simulation.stopKafka(ofSeconds(170));
        pass(300);

        assertThat(status().getFleet().getStableRevision()).isEqualTo("v0");
        assertThat(status().getPhase()).isEqualTo(Phase.RolledBack);
    }
}
