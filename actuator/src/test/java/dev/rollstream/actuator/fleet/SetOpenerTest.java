package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.NOW;
import static dev.rollstream.actuator.fleet.Bench.open;
import static dev.rollstream.schemas.avro.Outcome.APPLIED;
import static dev.rollstream.schemas.avro.Outcome.REFUSED;
import static dev.rollstream.schemas.avro.Outcome.REJECTED;
import static dev.rollstream.schemas.avro.Outcome.UNCHANGED;
import static dev.rollstream.schemas.avro.ServerPhase.ALLOCATED;
import static dev.rollstream.schemas.avro.ServerPhase.READY;
import static dev.rollstream.schemas.avro.ServerPhase.SHUTDOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Phase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SetOpenerTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void repeatsAndASecondActuatorMakeOneSet() {
        Bench first = new Bench(cluster);
        Bench second = new Bench(cluster);

        assertThat(Stream.of(first, first, second).map(actuator -> actuator.outcome(open("new", 3, 3))))
                .containsExactly(APPLIED, UNCHANGED, UNCHANGED);
        assertThat(cluster.sets).containsOnlyKeys("game-new-1");
        assertThat(cluster.templates).isEqualTo(Map.of("new", 1L));
    }

    @Test
    void losingTheRaceToCreateMakesNoSecondSet() {
        cluster.beforeCreate = () -> cluster.addSet("game-new-1", "new", 3);

        assertThat(new Bench(cluster).outcome(open("new", 3, null))).isEqualTo(UNCHANGED);
        assertThat(cluster.sets).hasSize(1);
    }

    @Test
    void passesOverTheNamesOfClosingAndForeignSets() {
        cluster.addSet("game-new-1", "new", 3);
        cluster.editSet("game-new-1", set -> set.setClosing(true));
        cluster.foreignSetNames.add("game-new-2");

        assertThat(new Bench(cluster).result(open("new", 3, null)).getDetail())
                .isEqualTo("opened set game-new-3 with 3 replicas");
    }

    @Test
    void aSetThatOnlyTheViewStillHasDoesNotStandInTheWay() {
        cluster.addSet("game-new-9", "new", 3);
        Bench actuator = new Bench(cluster);
        cluster.sets.clear();

        assertThat(actuator.outcome(open("new", 3, 3))).isEqualTo(APPLIED);
    }

    @Test
    void countsLooseServersAndWhatOpenSetsWillStart() {
        cluster.addServers(2, "older", ALLOCATED, null);
        cluster.addServers(5, "older", SHUTDOWN, null);
        cluster.addSet("a", "old", 6);
        cluster.addServers(1, "old", READY, "a");
        Bench actuator = new Bench(cluster);

        assertThat(actuator.result(open("new", 3, 10)).getDetail())
                .isEqualTo("expected at most 10 servers, and the fleet could have had 11");
        assertThat(actuator.outcome(open("new", 2, 10))).isEqualTo(APPLIED);
    }

    @Test
    void anEmptySetMayOpenInAFleetThatIsOverItsLimit() {
        cluster.addServers(5, "old", ALLOCATED, null);

        assertThat(new Bench(cluster).outcome(open("new", 0, 2))).isEqualTo(APPLIED);
    }

    @Test
    void refusesADeletedRolloutAndANegativeCount() {
        assertThat(new Bench(cluster).outcome(open("new", -1, null))).isEqualTo(REFUSED);
        cluster.edit(spec -> spec.setDeleting(true));
        assertThat(new Bench(cluster).outcome(open("new", 1, null))).isEqualTo(REFUSED);
    }

    @Test
    void anOldRevisionNeedsItsStoredTemplate() {
        Bench actuator = new Bench(cluster);
        assertThat(actuator.outcome(open("old", 1, null))).isEqualTo(REJECTED);

        cluster.templates.put("old", 1L);
        assertThat(actuator.outcome(open("old", 1, null))).isEqualTo(APPLIED);
    }

    @Test
    void quotesAgonesRefusal() {
        cluster.refusal = "spec.container: Required value";

        assertThat(new Bench(cluster).result(open("new", 1, null)))
                .isEqualTo(new CommandResult(
                        "id", NOW, REJECTED, "could not open a set for new: spec.container: Required value"));
    }

    @Test
    void aTemplateThatComesBackBecomesTheLatest() {
        cluster.templates.putAll(Map.of("new", 1L, "old", 2L));

        new Bench(cluster).result(open("new", 1, null));

        assertThat(cluster.templates).isEqualTo(Map.of("new", 3L, "old", 2L));
    }

    @Test
    void keepsTenEarlierTemplatesAndThoseInUse() {
        IntStream.rangeClosed(1, 14).forEach(number -> cluster.templates.put("r" + number, (long) number));
        cluster.status(new CachedStatus(NOW, Phase.Complete, "r1", null, 0, 0, 0, Set.of(), List.of()));
        cluster.addServers(1, "r3", ALLOCATED, null);

        new Bench(cluster).result(open("new", 1, null));

        assertThat(cluster.templates.values())
                .containsExactlyInAnyOrder(1L, 3L, 5L, 6L, 7L, 8L, 9L, 10L, 11L, 12L, 13L, 14L, 15L);
    }

    @Test
    void longNamesFitAndStayApart() {
        String one = ObjectNames.set("g".repeat(62) + "a", "0123456789", 12);
        String other = ObjectNames.set("g".repeat(62) + "b", "0123456789", 12);

        assertThat(one).hasSize(63).endsWith("-0123456789-12").isNotEqualTo(other);
    }
}
