package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.TestFleet.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.sim.agones.Score;
import java.util.List;
import java.util.function.Function;

/** A fleet of a fixed size, with matches on it, in the middle of a rollout that takes several waves. */
final class HalfRolled {
    private static final int REPLICAS = 14;
    private static final int MATCHES = 3;
    private static final int SURGE = 2;
    private static final int UNAVAILABLE = 1;

    final TestFleet fleet;

    private List<String> matches;
    private int floor = REPLICAS - MATCHES - UNAVAILABLE;

    HalfRolled(Rig rig, String name) {
        this(fields -> new TestFleet(rig, name, fields));
    }

    /** {@code create} takes the fields of the spec. */
    HalfRolled(Function<String, TestFleet> create) {
        fleet = create.apply("replicas: %s, strategy: {rollingUpdate: {maxSurge: %s, maxUnavailable: %s}}"
                .formatted(REPLICAS, SURGE, UNAVAILABLE));
        fleet.fill(REPLICAS, MATCHES);
        matches = fleet.matches();
        fleet.awaitSettled(Phase.Complete, TestFleet.OLD, REPLICAS - MATCHES, matches);
        fleet.rollHalfway();
    }

    void kill(Program program) {
        program.kill();
        fleet.assertStillRolling();
    }

    /** A match starts and another ends, so that what was last seen of the fleet is wrong. */
    void playOn() {
        fleet.startMatches(1);
        fleet.players.endMatches(1);
        matches = fleet.matches();
        assertThat(matches).hasSize(MATCHES);
        // The match lowers the floor by one, and the server that it took may count as covered for one boot time.
        floor -= 2;
    }

    void deleteReadyServers(int count) {
        fleet.deleteReadyServers(count);
        floor -= count;
    }

    void assertFloorKept() {
        assertThat(fleet.players.score().lowestReady()).as("the fewest Ready").isGreaterThanOrEqualTo(floor);
    }

    /** It drains within its budget, completes once the old matches end, and can be deleted. */
    void assertItEndsWell() {
        fleet.awaitSettled(Phase.Draining, NEW, REPLICAS - MATCHES, matches);
        assertFloorKept();
        Score score = fleet.players.score();
        assertThat(score.peakServers()).as("the most servers, in %s", score).isLessThanOrEqualTo(REPLICAS + SURGE);

        fleet.players.endMatches();
        fleet.awaitSettled(Phase.Complete, NEW, REPLICAS, List.of());
        fleet.delete();
        fleet.awaitWoundDown(List.of());
    }
}
