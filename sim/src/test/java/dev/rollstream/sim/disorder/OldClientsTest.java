package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PrePullRules;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.Clients;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A release from protocol 7 to protocol 8, whose players can each use only their own servers. */
class OldClientsTest extends ClosedLoop {

    private static final String OLD = "v0@7";
    private static final String NEW = "v1@8";

    private final Clients oldClients = players.clients(Manifest.PROTOCOL, "7");
    private final Clients newClients = players.clients(Manifest.PROTOCOL, "8");

    private static Manifest fleet() {
        return Manifest.ofBuffer(30).withImage(OLD).withOldClients(2, 300, 3_600);
    }

    @Test
    void theOldRevisionServesItsClientsAndClosesOnceTheyAreGone() {
        amongOldClients(fleet());
        newClients.startTraffic(0.5, ofSeconds(60));
        pass(300);

        assertThat(status().getPhase()).isEqualTo(Phase.Draining);
        assertThat(status().getMessage()).contains(OLD + " stays open for protocol 7");
        assertThat(census.idle(NEW)).isGreaterThanOrEqualTo(29);
        assertThat(kept(OLD).getBuffer()).isBetween(5, 20);
        assertThat(kept(OLD).getInPlay()).isPositive();
        assertThat(servers(OLD))
                .allMatch(server -> server.notice() == null && !server.drain().refusing());

        oldClients.stopTraffic();
        pass(30);
        Instant last = kept(OLD).getLastAllocationAt();
        assertThat(kept(OLD).getClosesAt()).isEqualTo(last.plusSeconds(300));
        await(() -> !openImages().contains(OLD), 300);
        assertThat(world.instant()).isBetween(last.plusSeconds(300), last.plusSeconds(305));
        players.stopTraffic();
        settle();
        assertNobodyWasRefused();
    }

    @Test
    void withoutTheFieldOldClientsAreRefused() {
        amongOldClients(Manifest.ofBuffer(30).withImage(OLD));
        pass(120);

        assertThat(oldClients.refused()).isPositive();
    }

    @Test
    void aReleaseWithinAProtocolKeepsNothing() {
        create(fleet());
        release("v1@7");
        simulation.converge(ofSeconds(60));

        assertThat(simulation.referee().states())
                .allMatch(state -> state.getFleet().getRelease().getKept().isEmpty());
    }

    @Test
    void withNoPlayersItKeepsMinReadyAndABurstRaisesThat() {
        create(fleet());
        releaseAndKeep(NEW);
        assertThat(ready(OLD)).isEqualTo(2);
        assertThat(ready(NEW)).isEqualTo(30);

        oldClients.startTraffic(0.5, ofSeconds(60));
        pass(90);
        int refused = oldClients.refused();
        pass(200);

        assertThat(oldClients.refused()).isEqualTo(refused);
    }

    @Test
    void theFieldCanComeWithTheReleaseThatNeedsIt() {
        create(Manifest.ofBuffer(30).withImage(OLD));
        release(fleet().withImage(NEW));
        pass(60);

        assertThat(ready(OLD)).isEqualTo(2);
    }

    @Test
    void maxSecondsClosesItUnderPlayersAndItsMatchesAreThenTold() {
        amongOldClients(fleet().withOldClients(2, 300, 200));
        Instant keptAt = kept(OLD).getKeptAt();

        await(() -> census.idle(OLD) == 0, 200);
        pass(3);

        assertThat(world.instant()).isBetween(keptAt.plusSeconds(200), keptAt.plusSeconds(215));
        assertThat(kept(OLD).getClosedBecause()).contains("maxSeconds");
        assertThat(servers(OLD)).isNotEmpty().allMatch(server -> server.notice().getReason() == ClosingReason.Release);
    }

    @Test
    void anOrderClosesItAndTheNextTrialDoesNotReopenIt() {
        amongOldClients(fleet().withRules(rules -> rules.setBakeSeconds(3_000)));

        simulation.operator().close("7");
        await(() -> census.idle(OLD) == 0, 15);
        release("v2@8", Behaviour.hangs());
        simulation.loseKafka();
        pass(200);

        assertThat(status().getFleet().getStableRevision()).isEqualTo(OLD);
        assertThat(kept(OLD).getClosedBecause()).isEqualTo("ordered by on-call");
        assertThat(openImages()).containsExactlyInAnyOrder(NEW, "v2@8");
    }

    @Test
    void aStepRationsNoProtocolAndSaysThatNoMatchIsShared() {
        create(fleet().withSteps(new CanaryStep(10, null, null, null)));
        oldClients.startTraffic(1, ofSeconds(60));
        release(NEW);
        await(() -> status().getPhase() == Phase.Paused, 60);
        assertThat(ready(NEW)).isEqualTo(3);

        newClients.startTraffic(0.7, ofSeconds(60));
        pass(90);
        int whileItLearnt = newClients.refused();
        pass(600);

        assertThat(newClients.refused()).isEqualTo(whileItLearnt);
        assertThat(oldClients.refused()).isZero();
        assertThat(releaseStatus().getStepAllocations()).isZero();
        assertThat(releaseStatus().getEvidence().getComparison()).isEqualTo(Comparison.Undecided);
        assertThat(status().getMessage()).contains("no match could go to either revision");
        simulation.operator().promote();
        await(() -> !releaseStatus().getKept().isEmpty(), 10);
    }

    @Test
    void anAbortKeepsTheRejectedRevisionForItsClients() {
        amongOldClients(fleet());
        newClients.startTraffic(0.3, ofSeconds(60));
        pass(120);

        simulation.operator().abort();
        pass(200);

        assertThat(status().getPhase()).isEqualTo(Phase.RolledBack);
        assertThat(keptRevisions()).containsExactly(NEW);
        assertThat(census.idle(OLD)).isGreaterThanOrEqualTo(29);
        assertNobodyWasRefused();
        newClients.stopTraffic();
        await(() -> census.idle(NEW) == 0, 320);
    }

    @Test
    void anUndoKeepsTheRevisionThatItLeaves() {
        create(fleet());
        release(NEW);
        simulation.converge(ofMinutes(10));
        newClients.startTraffic(0.3, ofSeconds(60));
        pass(120);
        assertThat(status().getFleet().getStableRevision()).isEqualTo(NEW);

        simulation.operator().undoTo(OLD);
        pass(200);

        assertThat(keptRevisions()).containsExactly(NEW);
        assertThat(ready(OLD)).isEqualTo(30);
        assertThat(newClients.refused()).isZero();
    }

    @Test
    void aBuildThatNeverCameUpIsNotKept() {
        create(fleet().withRules(rules -> rules.setProgressDeadlineSeconds(60)));
        release(NEW, Behaviour.hangs());
        awaitRollback(RollbackCause.ProgressDeadlineExceeded, 90);
        pass(20);

        assertThat(openImages()).containsExactly(OLD);
        assertThat(score().lowestReady()).isEqualTo(30);
    }

    @Test
    void aFourthProtocolClosesTheOneThatWasLongestUnused() {
        amongOldClients(fleet().withOldClients(1, 3_000, 3_600));
        Stream.of("v2@9", "v3@10", "v4@11").forEach(this::releaseAndKeep);

        assertThat(openImages()).containsExactlyInAnyOrder(OLD, "v2@9", "v3@10", "v4@11");
        assertThat(oldClients.refused()).isZero();
    }

    @Test
    void aFixOfTheOldProtocolTakesItOver() {
        amongOldClients(fleet());
        release("v2@7");
        pass(120);

        assertThat(openImages()).containsExactlyInAnyOrder(NEW, "v2@7");
        assertThat(oldClients.refused()).isZero();
    }

    @Test
    void aNewProtocolThatNobodyHasPlayedStaysOnProbationWhileOldClientsPlay() {
        amongOldClients(fleet());
        pass(600);

        assertThat(status().getFleet().getStableRevision()).isEqualTo(OLD);
    }

    @Test
    void aNewProtocolThatCrashesManyMatchesIsToldWhyItDoesNotBecomeStable() {
        create(fleet().withRules(rules -> rules.setProbationSeconds(300)));
        oldClients.startTraffic(0.2, ofSeconds(60));
        pass(200);
        release(NEW, bootsIn(1).crashingInMatches(1, ofSeconds(4)));
        pass(50);
        newClients.startTraffic(0.2, ofSeconds(60));
        await(() -> score().crashedMatches() == 4, 100);
        newClients.stopTraffic();
        pass(500);

        assertThat(status().getFleet().getStableRevision()).isEqualTo(OLD);
        assertThat(status().getMessage())
                .contains("matches on " + NEW + " crashed", OLD + " stays stable until fewer matches crash");
        await(() -> NEW.equals(status().getFleet().getStableRevision()), 600);
    }

    @Test
    void aKeptRevisionThatIsAppliedAgainServesItsClientsWhileItWaitsForLeaders() {
        amongOldClients(fleet().withRules(rules -> rules.setProbationSeconds(300)));
        await(() -> NEW.equals(status().getFleet().getStableRevision()), 1_800);

        release(fleet().withRules(rules -> rules.setAfter(List.of(Regions.leader(1, 100)))));
        pass(300);

        assertThat(releaseStatus().getWave().getWaiting()).isTrue();
        assertThat(census.idle(OLD)).isLessThan(20);
        assertThat(ready(NEW)).isEqualTo(30);
        assertNobodyWasRefused();
    }

    @Test
    void aKeptRevisionThatIsAppliedAgainServesItsClientsWhileItsImagesAreFetched() {
        amongOldClients(fleet().withRules(rules -> rules.setProbationSeconds(300)));
        await(() -> NEW.equals(status().getFleet().getStableRevision()), 1_800);
        world.cluster()
                .nodes()
                .list()
                .forEach(node -> world.cluster().fetchPodRunner().setFault(node.name(), "503"));

        release(fleet().withMinReadySeconds(600).withRules(rules -> rules.setPrePull(new PrePullRules(100, 1, 900))));
        pass(300);

        assertNobodyWasRefused();
    }

    @Test
    void atTheAutoscalersMaximumTheTargetGivesWay() {
        amongOldClients(fleet().withBuffer("30", 30, 45));
        pass(60);
        restartScore();
        pass(300);

        assertThat(kept(OLD).getBuffer()).isGreaterThanOrEqualTo(8);
        assertThat(status().getFleet().getDesired() + kept(OLD).getBuffer()).isEqualTo(45);
        assertThat(score().peakServers())
                .as("with the surge, while a set waits to shrink")
                .isLessThanOrEqualTo(45 + 8);
        assertNobodyWasRefused();
    }

    @Test
    void playersWhoJoinASharedServerKeepItOpenAndItsSeatsAreNotTheTargets() {
        agones.quirks().seats(Scaling.SEATS);
        create(fleet().withScaling(new Scaling.FreeSeats(8)).withOldClients(1, 60, 3_600));
        assertThat(players.lobby().join(ofMinutes(30), SimStage.SHUTDOWN)).isPresent();
        releaseAndKeep(NEW);

        for (int player = 0; player < 10; player++) {
            assertThat(players.lobby()
                            .join(ofSeconds(5), SimStage.SHUTDOWN)
                            .orElseThrow()
                            .template()
                            .image())
                    .isEqualTo(OLD);
            pass(15);
        }

        assertThat(ready(NEW)).isEqualTo(2);
        assertThat(ready(OLD)).isPositive();
    }

    @Test
    void sharedServersOfAKeptRevisionLeaveAFullFleetItsSurge() {
        agones.quirks().seats(Scaling.SEATS);
        create(Manifest.ofReplicas(4).withImage(OLD).withOldClients(1, 300, 3_600));
        allocate(3);
        releaseAndKeep(NEW);

        assertThat(keptRevisions()).containsExactly(OLD);
        assertThat(ready(NEW)).isEqualTo(2);
    }

    @Test
    void recreateKeepsItToo() {
        amongOldClients(fleet().withRecreate());
        pass(120);

        assertNobodyWasRefused();
    }

    @Test
    void aDrainReplacesAKeptBufferBeforeItTakesIt() {
        create(fleet());
        releaseAndKeep(NEW);
        List<SimServer> displaced = readyServers(OLD);
        displaced.forEach(
                server -> world.cluster().servers().replace(server.withDrain(new SimServer.Drain("nodes", false, ""))));

        await(() -> ready(OLD) < 2 || displaced.stream().allMatch(server -> now(server) == null), 60);

        assertThat(ready(OLD)).isEqualTo(2);
    }

    @Test
    void theLifelineRefillsBothProtocolsAndObeysAnOrderToClose() {
        amongOldClients(fleet());
        newClients.startTraffic(0.3, ofSeconds(200));
        oldClients.startTraffic(0.2, ofSeconds(200));
        pass(60);

        simulation.stopKafka(ofMinutes(5));
        pass(200);
        assertNobodyWasRefused();
        simulation.operator().close("7");

        await(() -> census.idle(OLD) == 0 && !openImages().contains(OLD), 20);
    }

    @Test
    void theLifelineKeepsMaxSeconds() {
        amongOldClients(fleet().withOldClients(2, 300, 200));
        simulation.stopKafka(ofMinutes(5));

        await(() -> census.idle(OLD) == 0 && !openImages().contains(OLD), 200);
    }

    @Test
    void anAbortThatTheLifelineObeysLeavesTheNewProtocolServed() {
        amongOldClients(fleet());
        newClients.startTraffic(0.3, ofSeconds(200));
        pass(30);

        simulation.stopKafka(ofMinutes(4));
        simulation.operator().abort();
        pass(300);

        assertThat(keptRevisions()).containsExactly(NEW);
        assertNobodyWasRefused();
    }

    @Test
    void itOutlivesKafkasDataAndARestoreWithItsClock() {
        amongOldClients(fleet());
        Instant keptAt = kept(OLD).getKeptAt();

        simulation.loseKafka();
        pass(200);
        assertThat(kept(OLD).getKeptAt()).isEqualTo(keptAt);
        SimRollout backup = world.rollout().get().orElseThrow();
        simulation.stopEverything(ofSeconds(2));
        world.rollout().forceAway();
        simulation.loseKafka();
        simulation.restore(backup);
        pass(200);

        assertThat(kept(OLD).getKeptAt()).isEqualTo(keptAt);
        assertNobodyWasRefused();
    }

    @Test
    void timeInWhichNoAllocationCouldBeSeenIsNoIdleTime() {
        create(fleet().withOldClients(2, 100, 3_600));
        releaseAndKeep(NEW);

        simulation.stopIngest(ofSeconds(150));
        pass(200);

        assertThat(ready(OLD)).isEqualTo(2);
    }

    @Test
    void aTemplateThatLacksTheLabelIsToldSoAndIsRefilled() {
        create(fleet().withImage("v0"));
        allocate(5);
        pass(20);

        assertThat(ready()).isEqualTo(30);
        assertThat(status().getMessage()).contains("spec.oldClients.label is protocol", "has no such label");
    }

    private void amongOldClients(Manifest fleet) {
        create(fleet);
        oldClients.startTraffic(0.2, ofSeconds(60));
        pass(200);
        releaseAndKeep(NEW);
    }

    private void releaseAndKeep(String image) {
        release(image);
        pass(50);
    }

    private List<String> keptRevisions() {
        return releaseStatus().getKept().stream().map(KeptStatus::getRevision).toList();
    }

    private KeptStatus kept(String revision) {
        assertThat(keptRevisions()).contains(revision);
        return releaseStatus().getKept().get(keptRevisions().indexOf(revision));
    }

    private List<SimServer> servers(String image) {
        return world.cluster().servers().list().stream()
                .filter(server ->
                        server.stage().live() && server.template().image().equals(image))
                .toList();
    }

    private void assertNobodyWasRefused() {
        assertThat(oldClients.served()).isGreaterThan(30);
        assertThat(List.of(oldClients.refused(), newClients.refused())).containsOnly(0);
    }
}
