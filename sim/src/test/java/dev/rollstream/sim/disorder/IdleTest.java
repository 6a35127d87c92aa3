package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.actuator.fleet.FleetCommandKind;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fleet at rest costs little, and is watched no less closely for that. */
class IdleTest extends ClosedLoop {
    private static final int HALF_AN_HOUR = 1800;

    private final List<Observation> events = new ArrayList<>();

    @BeforeEach
    void comeToRest() {
        create(Manifest.ofReplicas(10));
        pass(30);
        simulation.kafka().events.values().forEach(topic -> topic.read(event -> events.add(event.value())));
    }

    @Test
    void halfAnHourOfRestIsOneHeartbeatEveryTwoSecondsAndADigestOfEachKind() {
        players.endMatch(allocate(1).get(0));
        pass(60);
        events.clear();

        simulation.expectSilence(ofMinutes(29));

        assertThat(events).filteredOn(Observation::getHeartbeat).hasSize(29 * 30);
        assertThat(events)
                .filteredOn(event -> !event.getHeartbeat())
                .hasSize(5)
                .allMatch(event -> event.getSnapshot().getDigest() != null);
    }

    @Test
    void aDeletionThatKafkaLostIsFoundInHalfAnHour() {
        var match = allocate(1).get(0);
        await(() -> allocatedInStatus() == 1, 5);
        justAfterADigest();
        loseWhile(event -> event.getObject().getName().equals(match.name()), () -> players.endMatch(match));
        assertThat(allocatedInStatus()).isEqualTo(1);

        await(() -> allocatedInStatus() == 0, HALF_AN_HOUR - 30);

        assertThat(commands(FleetCommandKind.RESEND_SNAPSHOTS)).isEqualTo(1);
    }

    @Test
    void aChangeThatKafkaLostIsFoundInHalfAnHour() {
        justAfterADigest();
        loseWhile(event -> true, () -> allocate(1));
        assertThat(allocatedInStatus()).isZero();

        await(() -> allocatedInStatus() == 1, HALF_AN_HOUR - 30);
    }

    @Test
    void aSilentIngestIsNoticedAsSoonAsEver() {
        await(() -> events.stream().anyMatch(Observation::getAllKinds), 5);

        simulation.stopIngest(ofSeconds(60));

        await(() -> !simulation.published().orElseThrow().getFresh(), 17);
    }

    @Test
    void anEventBringsBackTheHeartbeatsOfItsOwnTopic() {
        await(() -> events.stream().anyMatch(Observation::getAllKinds), 5);
        simulation.ingest().loseSilently(event -> event.getKind() == ObjectKind.SERVER);

        allocate(1);

        await(() -> !simulation.published().orElseThrow().getFresh(), 17);
    }

    @Test
    void anOrchestratorThatRestartsNeedsOnlyTheOneHeartbeat() {
        await(() -> events.stream().anyMatch(Observation::getAllKinds), 5);

        simulation.orchestrator().stopFor(100);

        simulation.expectSilence(ofSeconds(60));
    }

    private void justAfterADigest() {
        await(() -> !events.isEmpty() && events.get(events.size() - 1).getSnapshot() != null, HALF_AN_HOUR);
    }

    private void loseWhile(Predicate<Observation> changes, Runnable action) {
        simulation.ingest().loseSilently(event -> event.getObject() != null && changes.test(event));
        action.run();
        pass(30);
        simulation.ingest().loseSilently(event -> false);
    }

    private int allocatedInStatus() {
        return status().getFleet().getRevisions().get(0).getAllocated();
    }
}
