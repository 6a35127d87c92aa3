package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.KEY;
import static dev.rollstream.actuator.fleet.Bench.NOW;
import static dev.rollstream.schemas.avro.ServerPhase.ALLOCATED;
import static dev.rollstream.schemas.avro.ServerPhase.READY;
import static dev.rollstream.schemas.avro.ServerPhase.SHUTDOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.runtime.Policies;
import dev.rollstream.schemas.avro.AutoscalerSpec;
import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PolicyEntry;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SlotCount;
import dev.rollstream.schemas.avro.SlotPolicy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LifelineTest {
    private static final Instant LATER = NOW.plusSeconds(30);

    private final FakeCluster cluster = new FakeCluster();
    private final FleetCaches caches = new FleetCaches();
    private boolean watchesHealthy = true;
    private final Lifeline lifeline = new Lifeline(caches, cluster, namespace -> watchesHealthy, NOW);

    @BeforeEach
    void playersHaveTakenFourOfFiveSpareServers() {
        cluster.edit(spec -> spec.setAutoscaler(Policies.of(new BufferPolicy(new CountOrPercent(5, false), 5, 100))));
        cluster.status(new CachedStatus(NOW, Phase.Complete, null, "a", 5, 0, 0, Set.of(), List.of()));
        cluster.addSet("a", "new", 5);
        cluster.addServers(4, "new", ALLOCATED, "a");
        cluster.addServers(1, "new", READY, "a");
    }

    private int replicasAfterTending(String set, Instant at) {
        cluster.showTo(caches.of(KEY));
        lifeline.tend(KEY, 0, at);
        return cluster.sets.get(set).replicas();
    }

    @Test
    void waitsThirtySecondsFromItsStartWhateverTheBacklogSays() {
        lifeline.heard(new Pulse(NOW.minusSeconds(600), 0, List.of(), List.of(), Instant.EPOCH), NOW.plusSeconds(29));

        assertThat(replicasAfterTending("a", LATER.minusMillis(1))).isEqualTo(5);
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(9);
    }

    @Test
    void aPulseSpeaksForItsOwnPartitionAndNotForTheFuture() {
        lifeline.heard(new Pulse(NOW.plusSeconds(3600), 0, List.of(), List.of(), Instant.EPOCH), NOW.plusSeconds(10));

        assertThat(lifeline.isSilent(KEY, 0, LATER)).isFalse();
        assertThat(lifeline.isSilent(KEY, 1, LATER)).isTrue();
        assertThat(lifeline.isSilent(KEY, 0, LATER.plusSeconds(10))).isTrue();
    }

    @Test
    void aFleetThatAPulseLeavesOutIsRefilledAtOnceAndItsNeighboursAreLeftAlone() {
        Instant soon = NOW.plusSeconds(1);
        lifeline.heard(new Pulse(soon, 0, List.of("other"), List.of(KEY.namespace() + "/other"), Instant.EPOCH), soon);
        assertThat(replicasAfterTending("a", soon)).isEqualTo(5);

        lifeline.heard(
                new Pulse(soon.plusSeconds(1), 0, List.of(), List.of(KEY.namespacedName()), Instant.EPOCH), LATER);
        assertThat(replicasAfterTending("a", soon.plusSeconds(1))).isEqualTo(9);
    }

    @Test
    void aNamespaceIsLeftToItOnlyForAsLongAsPulsesLeaveItOut() {
        lifeline.heard(new Pulse(LATER, 0, List.of(KEY.namespace()), List.of(), Instant.EPOCH), LATER);
        assertThat(lifeline.isSilent(KEY, 0, LATER)).isTrue();

        Instant next = LATER.plusSeconds(2);
        lifeline.heard(new Pulse(next, 0, List.of(), List.of(), Instant.EPOCH), next);
        assertThat(lifeline.isLate(KEY, 0, next)).isFalse();
    }

    @Test
    void countsReadyServersOutsideTheSet() {
        cluster.addServers(2, "old", READY, null);

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(7);
    }

    @Test
    void staysWithinMaxReplicas() {
        cluster.addServers(93, "old", ALLOCATED, null);

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(7);
    }

    @Test
    void refillsTheBufferOfAFleetThatWasFullWhenItLastPublished() {
        cluster.status(new CachedStatus(NOW, Phase.Draining, null, "a", 0, 0, 0, Set.of(), List.of()));

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(9);
    }

    @Test
    void replacesOldMatchesThatEndInAFleetOfFixedSize() {
        cluster.edit(spec -> spec.setAutoscaler(null).setReplicas(10));
        List<String> matches = cluster.addServers(5, "old", ALLOCATED, null);
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);

        cluster.move(matches.get(0), SHUTDOWN);
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(6);
    }

    @Test
    void afterSixSecondsItOnlyBringsTheFleetBackToItsLastSize() {
        cluster.status(new CachedStatus(NOW, Phase.Draining, null, "a", 5, 7, 0, Set.of(), List.of()));

        assertThat(replicasAfterTending("a", NOW.plusMillis(5_999))).isEqualTo(5);
        assertThat(replicasAfterTending("a", NOW.plusSeconds(6))).isEqualTo(7);
        assertThat(replicasAfterTending("a", LATER.minusMillis(1))).isEqualTo(7);
    }

    @Test
    void anAbortRemovesNothingWhileTheWatchesAreUnhealthy() {
        abortTo("old");
        cluster.templates.put("old", 1L);
        watchesHealthy = false;

        replicasAfterTending("a", LATER);
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);
        assertThat(cluster.sets.get("game-old-1").replicas()).isEqualTo(5);
        assertThat(cluster.sets.get("a").isOpen()).isTrue();

        watchesHealthy = true;
        replicasAfterTending("a", LATER);
        assertThat(cluster.sets.get("a").isOpen()).isFalse();
    }

    @Test
    void anAbortThatCannotBeObeyedLeavesTheFleetItsRefills() {
        abortTo("old");
        cluster.showTo(caches.of(KEY));

        assertThat(lifeline.tend(KEY, 0, LATER).orElseThrow().getDetail())
                .contains("no ControllerRevision holds old", "abort by ana");
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(9);
    }

    private void abortTo(String stable) {
        Recorded.release(cluster, "new", 0, null);
        cluster.edit(spec -> {
            spec.getRecorded().setStableRevision(stable);
            spec.getRules()
                    .setOrders(
                            List.of(new OperatorOrder(1L, OrderVerb.ABORT, "new", "ana", "", null, null, List.of())));
            return spec;
        });
    }

    @Test
    void neverScalesDown() {
        cluster.editSet("a", set -> set.setReplicas(50));

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(50);
    }

    @Test
    void prefersTheNamedSetAndElseTheOneWithMostReadyServers() {
        cluster.addSet("b", "other", 2);
        cluster.addServers(2, "other", READY, "b");
        cluster.addSet("c", "broken", 1);
        assertThat(replicasAfterTending("b", LATER)).isEqualTo(2);

        cluster.editSet("a", set -> set.setClosing(true));
        assertThat(replicasAfterTending("b", LATER)).isEqualTo(4);
    }

    @Test
    void growsTheStableSetAndNotACanaryThatTheStatusStillNames() {
        cluster.addSet("b", "old", 0);
        cluster.status(new CachedStatus(NOW, Phase.Progressing, "old", "a", 5, 0, 0, Set.of(), List.of()));
        Recorded.release(cluster, "new", 0, null);
        cluster.edit(spec -> {
            spec.getRecorded().getRelease().setSteps(List.of(new CanaryStep(20, null, null, null)));
            return spec;
        });

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);
        assertThat(cluster.sets.get("b").replicas()).isEqualTo(4);
    }

    @Test
    void growsTheSetThatARollbackHasJustOpenedAndNotTheRejectedOne() {
        cluster.addSet("b", "old", 0);
        cluster.status(new CachedStatus(NOW, Phase.RolledBack, "old", null, 5, 0, 0, Set.of(), List.of()));
        Recorded.release(
                cluster, "old", 0, new RollbackStatus("new", "old", RollbackCause.TooManyFailures, "", NOW, null));

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);
        assertThat(cluster.sets.get("b").replicas()).isEqualTo(4);
    }

    @Test
    void aServerThatComesBackToReadyClosedToPlayersIsNoPartOfTheBuffer() {
        addClosedReadyServers(4);

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(9);
    }

    @Test
    void aServerThatComesBackToReadyClosedToPlayersHasNoFreeSlots() {
        var slots = new SlotPolicy("list/players", new CountOrPercent(30, false), 0L, 1_000L, new SlotCount(0, 10));
        cluster.edit(spec ->
                spec.setAutoscaler(new AutoscalerSpec(List.of(new PolicyEntry("policy", null, null, slots, null)))));
        addClosedReadyServers(1);

        assertThat(replicasAfterTending("a", LATER)).isEqualTo(7);
    }

    private void addClosedReadyServers(int count) {
        for (int added = 0; added < count; added++) {
            cluster.addServer(
                    ServerState.newBuilder()
                            .setRevision("old")
                            .setPhase(READY)
                            .setOverflowMarked(false)
                            .setDisplaced(false)
                            .setAccepting(false)
                            .setSlots(Map.of("list/players", new SlotCount(0, 50)))
                            .build(),
                    null);
        }
    }

    @Test
    void leavesARolloutThatIsDeletedOrHasNoStatus() {
        cluster.edit(spec -> spec.setDeleting(true));
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);

        cluster.edit(spec -> spec.setDeleting(false));
        cluster.status(null);
        assertThat(replicasAfterTending("a", LATER)).isEqualTo(5);
    }

    @Test
    void keepsOneReportUntilItsLatestFormIsDelivered() {
        replicasAfterTending("a", LATER);
        CommandResult early = lifeline.reports().get(KEY);
        cluster.move(cluster.named(READY).get(0), ALLOCATED);
        replicasAfterTending("a", LATER.plusSeconds(1));

        lifeline.delivered(KEY, early);
        CommandResult report = lifeline.reports().get(KEY);
        assertThat(report.getCommandId()).startsWith("lifeline-");
        assertThat(report.getDetail()).contains("added 5 replicas in 2 steps", "from 9 to 10");

        lifeline.delivered(KEY, report);
        assertThat(lifeline.reports()).isEmpty();
    }
}
