package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.KEY;
import static dev.rollstream.actuator.fleet.Bench.command;
import static dev.rollstream.actuator.fleet.Bench.retire;
import static dev.rollstream.schemas.avro.Outcome.APPLIED;
import static dev.rollstream.schemas.avro.Outcome.REFUSED;
import static dev.rollstream.schemas.avro.Outcome.UNCHANGED;
import static dev.rollstream.schemas.avro.ServerPhase.ALLOCATED;
import static dev.rollstream.schemas.avro.ServerPhase.BOOTING;
import static dev.rollstream.schemas.avro.ServerPhase.READY;
import static dev.rollstream.schemas.avro.ServerPhase.RESERVED;
import static dev.rollstream.schemas.avro.ServerPhase.SHUTDOWN;
import static dev.rollstream.schemas.avro.ServerPhase.STARTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.MarkOverflow;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SlotCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LooseServersTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void aSetThatAnotherActuatorHasJustShrunkCountsAgainstTheFloor() {
        cluster.addSet("open", "new", 2);
        cluster.addServers(2, "new", READY, "open");
        cluster.addServers(2, "old", READY, null);
        var bench = new Bench(cluster);
        cluster.editSet("open", set -> set.setReplicas(1));

        bench.result(retire("old", RetireGroup.READY, 0, 2));

        assertThat(cluster.named(SHUTDOWN)).hasSize(1);
    }

    @Test
    void whatAnotherActuatorHasJustRetiredOfAnotherRevisionCountsAgainstTheFloor() {
        cluster.addServers(3, "older", READY, null);
        cluster.addServers(3, "old", READY, null);
        cluster.addSet("open", "new", 2);
        cluster.addServers(2, "new", READY, "open");
        var retiring = new Bench(cluster);
        var shrinking = new Bench(cluster);
        new Bench(cluster).result(retire("older", RetireGroup.READY, 1, 5));

        assertThat(shrinking.outcome(Bench.scale("open", 1, 0, null, 5))).isEqualTo(Outcome.REFUSED);
        retiring.result(retire("old", RetireGroup.READY, 0, 5));
        assertThat(cluster.named(READY)).hasSize(5);
    }

    @Test
    void aDrainCountsOnNoReplacementThatIsGoneOrHasFoundNoNode() {
        cluster.status(new CachedStatus(Bench.NOW, Phase.Complete, "r", null, 4, 4, 3, Set.of(), List.of()));
        cluster.createdAt = Bench.NOW.minusSeconds(10);
        cluster.addServers(2, "r", ServerPhase.STARTING, null);
        for (int i = 0; i < 4; i++) {
            cluster.addServer(
                    new ServerState("r", READY, null, false, true, false, true, Map.of(), false, null, 0L), null);
        }

        new Bench(cluster).result(retire("r", RetireGroup.DISPLACED_READY, 0, 1));

        assertThat(cluster.named(SHUTDOWN)).hasSize(1);
    }

    @Test
    void retiresNoMoreThanTheOrchestratorCounted() {
        cluster.addServers(4, "old", READY, null);
        var order = retire("old", RetireGroup.READY, 2, 2);
        order.getAction().getRetireServers().setMost(1);

        new Bench(cluster).result(order);

        assertThat(cluster.named(SHUTDOWN)).hasSize(1);
    }

    @Test
    void retiresOnlyLooseServersOfTheRevisionAndGroup() {
        cluster.addSet("open", "old", 2);
        cluster.addSet("closing", "old", 2);
        cluster.editSet("closing", set -> set.setClosing(true));
        cluster.addServers(2, "old", READY, "open");
        cluster.addServers(1, "other", READY, null);
        Stream.of(ALLOCATED, RESERVED, BOOTING, ServerPhase.UNKNOWN)
                .forEach(phase -> cluster.addServers(1, "old", phase, null));
        List<String> loose = new ArrayList<>(cluster.addServers(2, "old", READY, "closing"));
        loose.addAll(cluster.addServers(1, "old", READY, null));

        assertThat(new Bench(cluster)
                        .result(retire("old", RetireGroup.READY, 0, 0))
                        .getDetail())
                .isEqualTo("retired 3 Ready servers of old");
        assertThat(cluster.named(SHUTDOWN)).isEqualTo(loose);
    }

    @Test
    void takesServersWithNoNodeFirstAndIgnoresTheFloorForThoseNotReady() {
        List<String> booting = cluster.addServers(2, "old", BOOTING, null);
        List<String> starting = cluster.addServers(1, "old", STARTING, null);
        List<String> failed = cluster.addServers(1, "old", ServerPhase.FAILED, null);
        Bench actuator = new Bench(cluster);

        actuator.result(retire("old", RetireGroup.BOOTING, 1, 100));
        actuator.result(retire("old", RetireGroup.FAILED, 0, 100));

        assertThat(cluster.named(SHUTDOWN)).containsExactly(booting.get(0), starting.get(0), failed.get(0));
    }

    @Test
    void stopsAtTheFloorAndCountsItsOwnWrites() {
        cluster.addServers(5, "old", READY, null);
        cluster.addServers(5, "older", READY, null);
        Bench actuator = new Bench(cluster);

        assertThat(actuator.outcome(retire("old", RetireGroup.READY, 0, 7))).isEqualTo(APPLIED);
        assertThat(actuator.result(retire("older", RetireGroup.READY, 0, 7)).getDetail())
                .isEqualTo("expected more than 7 Ready servers in the fleet, and found 7");
        assertThat(actuator.outcome(retire("old", RetireGroup.READY, 2, 0))).isEqualTo(UNCHANGED);
    }

    @Test
    void doomedServersDoNotHoldUpTheFloor() {
        cluster.addSet("a", "new", 2);
        cluster.addServers(5, "new", READY, "a");
        cluster.addServers(3, "old", READY, null);

        new Bench(cluster).result(retire("old", RetireGroup.READY, 0, 4));

        assertThat(cluster.named(SHUTDOWN)).hasSize(1);
    }

    @Test
    void aVictimThatAPlayerTookLivesAndIsNotReplaced() {
        List<String> ready = cluster.addServers(5, "old", READY, null);
        Bench actuator = new Bench(cluster);
        cluster.move(ready.get(0), ALLOCATED);

        assertThat(actuator.result(retire("old", RetireGroup.READY, 0, 3)).getDetail())
                .startsWith("retired 1 of 2 Ready servers");
        assertThat(cluster.named(ALLOCATED)).containsExactly(ready.get(0));
        assertThat(cluster.named(READY)).hasSize(3);
    }

    @Test
    void aRetirementWhoseReplyWasLostStillCountsAgainstTheFloor() {
        cluster.addServers(5, "old", READY, null);
        cluster.addServers(5, "older", READY, null);
        Bench actuator = new Bench(cluster);
        cluster.repliesAreLost = true;
        assertThat(actuator.outcome(retire("old", RetireGroup.READY, 0, 7))).isEqualTo(Outcome.FAILED);
        cluster.repliesAreLost = false;

        assertThat(actuator.outcome(retire("older", RetireGroup.READY, 0, 7))).isEqualTo(REFUSED);
    }

    @Test
    void aReadyServerThatIsFoundGoneHasTheOthersCountedAgain() {
        List<String> names = cluster.addServers(10, "old", READY, null);
        Bench actuator = new Bench(cluster);
        Stream.of(0, 1, 8, 9).map(names::get).forEach(cluster.servers::remove);
        assertThat(actuator.outcome(retire("old", RetireGroup.READY, 0, 8))).isEqualTo(REFUSED);

        actuator.result(retire("old", RetireGroup.READY, 0, 6));

        assertThat(cluster.named(READY)).hasSize(6);
    }

    @Test
    void aRetirementThatReallyFailedHoldsNothingUp() {
        cluster.addServers(5, "old", READY, null);
        Bench actuator = new Bench(cluster);
        cluster.unreachable = true;
        actuator.result(retire("old", RetireGroup.READY, 0, 2));
        cluster.unreachable = false;

        actuator.result(retire("old", RetireGroup.READY, 0, 2));

        assertThat(cluster.named(READY)).hasSize(2);
    }

    @Test
    void twoStaleActuatorsWithLostRepliesNeverTakeARevisionBelowTheFloor() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            FakeCluster shared = new FakeCluster();
            shared.addServers(20, "old", READY, null);
            List<Bench> actuators = List.of(new Bench(shared), new Bench(shared));
            int lowest = 20;
            for (int step = 0; step < 10; step++) {
                Bench actuator = actuators.get(random.nextInt(2));
                if (random.nextInt(4) == 0) {
                    shared.showTo(actuator.caches.of(KEY));
                }
                int floor = random.nextInt(20);
                lowest = Math.min(lowest, floor);
                shared.repliesAreLost = random.nextBoolean();
                actuator.result(retire("old", RetireGroup.READY, 0, floor));
                assertThat(shared.named(READY)).as("seed %d", seed).hasSize(lowest);
            }
        }
    }

    @Test
    void oneCommandMakesABoundedNumberOfWrites() {
        cluster.addServers(FleetClient.MOST_WRITES + 7, "old", READY, null);

        new Bench(cluster).result(retire("old", RetireGroup.READY, 0, 0));

        assertThat(cluster.named(READY)).hasSize(7);
    }

    @Test
    void marksMatchesOnTheEmptiestNodesUntilEnoughAreMarked() {
        cluster.addSet("a", "old", 1);
        cluster.node = "full";
        cluster.addServers(2, "old", ALLOCATED, "a");
        cluster.addServers(2, "new", READY, null);
        cluster.node = "nearly-empty";
        cluster.addServers(1, "old", RESERVED, null);
        List<String> first = cluster.addServers(3, "old", ALLOCATED, "a");
        Bench actuator = new Bench(cluster);

        assertThat(Stream.of(2, 3, 3).map(marked -> mark(actuator, marked)))
                .containsExactly(APPLIED, APPLIED, UNCHANGED);
        assertThat(marked()).isEqualTo(first);
    }

    @Test
    void marksMatchesByTheSetsPriorities() {
        cluster.order = new OverflowOrder(false, List.of(new OverflowOrder.Priority("counter/players", true)));
        cluster.addSet("a", "old", 1);
        List<String> names = Stream.of(5, 1, 9)
                .map(players -> cluster.addServer(
                        new ServerState(
                                "old",
                                ALLOCATED,
                                "uid-a",
                                false,
                                false,
                                false,
                                true,
                                Map.of("counter/players", new SlotCount(players, 10)),
                                false,
                                null,
                                0L),
                        null))
                .toList();

        assertThat(mark(new Bench(cluster), 1)).isEqualTo(APPLIED);
        assertThat(marked()).containsExactly(names.get(1));
    }

    private static Outcome mark(Bench actuator, int marked) {
        return actuator.outcome(command(CommandAction.newBuilder().setMarkOverflow(new MarkOverflow("old", marked))));
    }

    private List<String> marked() {
        return cluster.servers.values().stream()
                .filter(server -> server.state().getOverflowMarked())
                .map(CachedServer::name)
                .toList();
    }
}
