package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.NOW;
import static dev.rollstream.actuator.fleet.Bench.chore;
import static dev.rollstream.schemas.avro.Outcome.APPLIED;
import static dev.rollstream.schemas.avro.ServerPhase.DELETING;
import static dev.rollstream.schemas.avro.ServerPhase.FINALIZED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.ServerState;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FinalizerRepairTest {
    private final FakeCluster cluster = new FakeCluster();

    private String deletingFor(int seconds) {
        return cluster.addServer(
                new ServerState("old", DELETING, null, false, false, false, true, Map.of(), false, null, 0L),
                NOW.minusSeconds(seconds));
    }

    @Test
    void freesOnlyOverdueServersThatHaveNoPod() {
        String stranded = deletingFor(10);
        deletingFor(9);
        cluster.pods.add(deletingFor(60));

        assertThat(new Bench(cluster).outcome(chore(Chore.REPAIR_FINALIZERS))).isEqualTo(APPLIED);
        assertThat(cluster.named(FINALIZED)).containsExactly(stranded);
    }

    @Test
    void aStrandedServerIsReachedBehindManySlowPods() {
        IntStream.range(0, 150).forEach(i -> cluster.pods.add(deletingFor(600)));
        String stranded = deletingFor(20);
        Bench actuator = new Bench(cluster);

        actuator.result(chore(Chore.REPAIR_FINALIZERS));
        actuator.result(chore(Chore.REPAIR_FINALIZERS));
        assertThat(cluster.named(FINALIZED)).containsExactly(stranded);

        cluster.pods.remove("server-0000");
        actuator.result(chore(Chore.REPAIR_FINALIZERS));
        assertThat(cluster.named(FINALIZED)).containsExactly("server-0000", stranded);
    }
}
