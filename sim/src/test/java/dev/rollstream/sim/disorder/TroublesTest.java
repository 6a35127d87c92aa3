package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a status says of images, steps, low points and deaths, beside what the model knows. */
class TroublesTest extends ClosedLoop {
    private static final CanaryStep UNTIL_PROMOTED = new CanaryStep(25, null, null, null);

    @Test
    void anUndoFromAStableRevisionNamesTheImageThatServes() {
        create(Manifest.ofReplicas(4));
        create(spec.withImage("v1"));

        simulation.operator().undoTo("v0");
        awaitRollback(RollbackCause.Undone, 5);
        assertThat(fleet().getRevisions().get(0).getImages()).containsExactly("v0");
        pass(200);
        simulation.loseKafka();
        pass(60);

        assertThat(fleet().getRevisions().get(0).getImages()).containsExactly("v0");
        assertThat(List.of(
                        fleet().getChange().getFromImages(), fleet().getChange().getToImages()))
                .containsExactly(List.of("v0"), List.of("v1"));
    }

    @Test
    void anUndoToARevisionThatWasNeverStableNamesItToo() {
        create(Manifest.ofReplicas(4).withSteps(UNTIL_PROMOTED));
        release("v1");
        pass(20);
        release("v2");
        pass(60);

        simulation.operator().undoTo("v1");
        pass(5);

        assertThat(fleet().getRevisions().get(0).getImages()).containsExactly("v1");
    }

    @Test
    void aFirstRevisionSkipsItsSteps() {
        create(Manifest.ofReplicas(4).withSteps(UNTIL_PROMOTED, UNTIL_PROMOTED));

        assertThat(releaseStatus().getSkippedSteps()).containsExactly(0, 1);
    }

    @Test
    void aFullPromotionSkipsTheStepsThatHadNotRunAndThatOutlastsKafka() {
        create(Manifest.ofReplicas(8).withSteps(UNTIL_PROMOTED, UNTIL_PROMOTED, UNTIL_PROMOTED));
        release("v1");
        await(() -> status().getPhase() == Phase.Paused, 30);
        assertThat(releaseStatus().getSkippedSteps()).isEmpty();

        simulation.operator().promoteFully();
        pass(200);
        assertThat(releaseStatus().getSkippedSteps()).containsExactly(1, 2);
        simulation.loseKafka();
        pass(60);

        assertThat(releaseStatus().getSkippedSteps()).containsExactly(1, 2);
    }

    @Test
    void aStepThatIsPromotedBeforeItHasItsShareOrIsAddedLaterIsSkipped() {
        var timed = new CanaryStep(50, 5, null, null);
        create(Manifest.ofReplicas(8).withSteps(UNTIL_PROMOTED, timed));
        release("v1");
        pass(3);

        simulation.operator().promote();
        settle();
        apply(spec.withSteps(UNTIL_PROMOTED, timed, timed));
        pass(5);

        assertThat(releaseStatus().getSkippedSteps()).containsExactly(0, 2);
    }

    @Test
    void theFewestReadyCoversAReleaseThatWasAborted() {
        create(Manifest.ofReplicas(20).withSteps(UNTIL_PROMOTED));
        release("v1");
        await(() -> status().getPhase() == Phase.Paused, 60);
        allocate(9);
        players.endMatches(9);
        pass(60);

        simulation.operator().abort();
        pass(90);

        assertThat(fleet().getLowestReady()).isEqualTo(score().lowestReady()).isLessThan(fleet().getFloor());
    }

    @Test
    void theFewestReadyCoversAReleaseThatFailedAfterItHadTheFleet() {
        create(Manifest.ofReplicas(20));
        release("v1");
        settle();
        readyServers("v1").subList(0, 5).forEach(server -> agones.crash(server, Exit.ERROR_CODE));
        allocate(8);
        players.endMatches(8);
        pass(25);

        simulation.operator().abort();
        pass(90);

        assertThat(fleet().getLowestReady()).isEqualTo(score().lowestReady()).isLessThan(fleet().getFloor());
    }

    @Test
    void deathsAreToldByCauseAfterTheirRevisionHasGone() {

        create(Manifest.ofReplicas(10));
        List<SimServer> matches = allocate(6);
        pass(3);

        agones.crash(matches.get(0), Exit.OUT_OF_MEMORY);
        pass(1);
        agones.crash(matches.get(1), Exit.OUT_OF_MEMORY);
        agones.crash(matches.get(2), Exit.FAILED_HEALTH_CHECK);

        agones.deletePod(matches.get(4));
        players.endMatch(matches.get(5));
        List<SimServer> idle = readyServers("v0");
        agones.crash(idle.get(0), Exit.ERROR_CODE);
        agones.crash(idle.get(1), Exit.CODE_ZERO);
        pass(60);
        create(spec.withImage("v1"));

        assertThat(fleet().getDeaths().getCauses())
                .extracting(
                        DeathGroup::getCause,
                        DeathGroup::getExitCode,
                        DeathGroup::getServers,
                        DeathGroup::getMatches,
                        DeathGroup::getLastServer)
                .containsExactlyInAnyOrder(
                        tuple(
                                DeathCause.OutOfMemory,
                                137,
                                2L,
                                2L,
                                matches.get(1).name()),
                        tuple(
                                DeathCause.FailedHealthCheck,
                                null,
                                1L,
                                1L,
                                matches.get(2).name()),
                        tuple(DeathCause.Removed, null, 1L, 1L, matches.get(4).name()),
                        tuple(DeathCause.ExitCode, 1, 1L, 0L, idle.get(0).name()),
                        tuple(DeathCause.Quit, null, 1L, 0L, idle.get(1).name()));
        assertThat(fleet().getDeaths().getCrashedMatches()).isEqualTo(3);
    }

    @Test
    void theMatchesOfALostNodeAreNoCrashes() {
        create(Manifest.ofReplicas(10));
        List<SimServer> matches = allocate(10);
        String node = matches.get(0).node();
        pass(3);

        agones.loseNode(node);
        pass(60);

        long lost =
                matches.stream().filter(server -> server.node().equals(node)).count();
        assertThat(fleet().getDeaths().getCauses())
                .extracting(DeathGroup::getCause, DeathGroup::getMatches)
                .containsExactly(tuple(DeathCause.LostNode, lost));
        assertThat(fleet().getDeaths().getCrashedMatches()).isZero();
    }

    @Test
    void aStableBuildThatCrashesMatchesIsStalledOnceAndAnUndoEndsThat() {
        create(Manifest.ofReplicas(10));
        create(spec.withImage("v1"));
        int before = simulation.referee().states().size();

        crashMatches(15);

        assertThat(phasesSince(before)).containsExactly(Phase.Complete, Phase.Stalled);
        assertThat(status().getMessage()).startsWith("15 of the last 15 matches on v1 crashed; ");
        simulation.operator().undoTo("v0");
        pass(90);
        assertThat(fleet().getCrashing()).isNull();
        assertThat(List.of(ready("v0"), fleet().getDeaths().getCrashedMatches()))
                .containsExactly(10, 15L);
    }

    @Test
    void theAlarmEndsWhenMatchesArePlayedAgainOrNoneHasCrashedForLong() {
        create(Manifest.ofReplicas(10));
        crashMatches(4);
        assertThat(fleet().getCrashing()).isNotNull();
        for (int round = 0; round < 6; round++) {
            allocate(5);
            pass(5);
            players.endMatches(5);
            pass(15);
        }
        assertThat(status().getPhase()).isEqualTo(Phase.Complete);

        crashMatches(8);
        simulation.pass(ofMinutes(14));
        assertThat(status().getPhase()).isEqualTo(Phase.Stalled);
        simulation.pass(ofMinutes(1));

        assertThat(status().getPhase()).isEqualTo(Phase.Complete);
    }

    @Test
    void aStableBuildWhoseIdleServersKeepCrashingDoesNotFlap() {
        agones.setUsualBehaviour(bootsIn(2));
        create(Manifest.ofReplicas(10));
        agones.setBehaviour("v0", bootsIn(2).exitingWhenIdleFor(ofSeconds(40), Exit.ERROR_CODE));
        readyServers("v0").forEach(server -> agones.crash(server, Exit.ERROR_CODE));
        pass(60);
        int before = simulation.referee().states().size();

        pass(300);

        assertThat(phasesSince(before)).containsExactly(Phase.Stalled);
        agones.setBehaviour("v0", bootsIn(2));
        await(() -> status().getPhase() == Phase.Complete, 120);
    }

    @Test
    void closedServersThatStillGainPlayersAreToldWithTheFix() {
        agones.quirks().seats(Scaling.SEATS);
        create(Manifest.ofBuffer(4));
        SimServer shared =
                players.lobby().join(ofMinutes(30), SimStage.SHUTDOWN).orElseThrow();
        release("v1");
        await(() -> now(shared).drain().refusing(), 60);
        pass(30);
        assertThat(fleet().getClosedJoins()).isNull();

        world.cluster().servers().replace(now(shared).withPlayers(2));
        pass(3);

        assertThat(fleet().getClosedJoins().getLastServer()).isEqualTo(shared.name());
        assertThat(status().getMessage()).endsWith("allocations must select on rollstream.dev/accepting=true");
        pass(300);
        assertThat(fleet().getClosedJoins()).isNull();
    }

    @Test
    void aRefusedTemplateIsToldInAgonesWordsUntilItIsReplaced() {
        create(Manifest.ofReplicas(4));
        world.cluster().refuse("v1", "the webhook denied the request");

        release("v1");
        pass(3);
        assertThat(fleet().getTemplateRefusal()).contains("the webhook denied the request");
        release("v2");
        pass(3);

        assertThat(fleet().getTemplateRefusal()).isNull();
    }

    private void crashMatches(int matches) {
        for (int match = 0; match < matches; match++) {
            SimServer server = allocate(1).get(0);
            pass(3);
            agones.crash(server, Exit.OUT_OF_MEMORY);
        }
        pass(3);
    }

    private List<Phase> phasesSince(int states) {
        List<Phase> phases = new ArrayList<>();
        simulation.referee().states().stream()
                .skip(states)
                .map(RolloutState::getPhase)
                .forEach(phase -> {
                    if (phases.isEmpty() || phases.get(phases.size() - 1) != phase) {
                        phases.add(phase);
                    }
                });
        return phases;
    }

    private FleetStatus fleet() {
        return status().getFleet();
    }
}
