package dev.rollstream.actuator.fleet;

import static dev.rollstream.schemas.avro.Outcome.APPLIED;
import static dev.rollstream.schemas.avro.Outcome.UNCHANGED;
import static dev.rollstream.schemas.avro.ServerPhase.ALLOCATED;
import static dev.rollstream.schemas.avro.ServerPhase.READY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.ReplaceInSet;
import dev.rollstream.schemas.avro.RetireGroup;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The new set has 2 Ready servers, 8 old ones are loose, and the command retires 3 of those. */
class ServerReplacerTest {
    private final FakeCluster cluster = new FakeCluster();
    private final List<String> old;

    ServerReplacerTest() {
        cluster.addSet("a", "new", 2);
        cluster.addServers(2, "new", READY, "a");
        old = cluster.addServers(8, "old", READY, null);
    }

    @Test
    void eachRetiredServerIsReplacedAndARepeatStartsNoMore() {
        var actuator = new Bench(cluster);

        assertThat(actuator.result(replace(2, 9, 20)).getDetail())
                .isEqualTo("retired 3 Ready servers of old; scaled set a from 2 to 5");
        assertThat(actuator.outcome(replace(2, 9, 20))).isEqualTo(UNCHANGED);
        assertThat(replicas()).isEqualTo(5);
    }

    @Test
    void aServerThatAPlayerTookFirstIsNotReplaced() {
        var actuator = new Bench(cluster);
        cluster.move(old.get(0), ALLOCATED);

        actuator.result(replace(2, 5, 20));

        assertThat(replicas()).isEqualTo(4);
    }

    @Test
    void growthThatTheOrchestratorHasNotSeenIsBuiltOn() {
        cluster.editSet("a", set -> set.setReplicas(3));

        new Bench(cluster).result(replace(2, 9, 20));

        assertThat(replicas()).isEqualTo(6);
    }

    @Test
    void placesThatWereFreeBeforeAreTakenTooAndTheirOwnCommandIsNeedless() {
        var actuator = new Bench(cluster);

        actuator.result(replace(4, 7, 20));

        assertThat(replicas()).isEqualTo(7);
        assertThat(actuator.outcome(Bench.scale("a", 1, 4, 20, 0))).isEqualTo(UNCHANGED);
    }

    @Test
    void theSetGrowsNoFurtherThanAsked() {
        new Bench(cluster).result(replace(2, 3, 20));

        assertThat(replicas()).isEqualTo(3);
    }

    @Test
    void aSetThatIsLargerThanAskedStaysSo() {
        cluster.editSet("a", set -> set.setReplicas(6));

        new Bench(cluster).result(replace(2, 5, 20));

        assertThat(replicas()).isEqualTo(6);
    }

    @Test
    void theCeilingStopsTheGrowthAndNotTheRetirement() {
        CommandResult result = new Bench(cluster).result(replace(2, 5, 9));

        assertThat(result.getOutcome()).isEqualTo(APPLIED);
        assertThat(result.getDetail()).endsWith("; expected at most 9 servers, and the fleet could have had 10");
        assertThat(replicas()).isEqualTo(2);
    }

    @Test
    void aSetThatHasBeenClosedDoesNotGrow() {
        cluster.editSet("a", set -> set.setClosing(true));

        new Bench(cluster).result(replace(2, 5, 20));

        assertThat(replicas()).isEqualTo(2);
    }

    private int replicas() {
        return cluster.sets.get("a").replicas();
    }

    private static Command replace(int from, int to, int maxServers) {
        Command command = Bench.retire("old", RetireGroup.READY, 5, 0);
        command.getAction().getRetireServers().setReplaceIn(new ReplaceInSet("a", "uid-a", from, to, maxServers));
        return command;
    }
}
