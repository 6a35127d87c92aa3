package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.KEY;
import static dev.rollstream.actuator.fleet.Bench.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.OrderVerb;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TemplateHistoryTest {
    private final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void keepFourEarlierTemplatesWithALimitOfOne() {
        cluster.templates.putAll(Map.of("a", 1L, "b", 2L, "c", 3L, "d", 4L));
        cluster.edit(spec -> spec.setRevisionHistoryLimit(1));
    }

    @Test
    void aTurnStoresTheSpecsTemplateAndKeepsTheLimitBeforeIt() {
        follow(cluster.rollout, Phase.Progressing);

        assertThat(cluster.templates).isEqualTo(Map.of("d", 4L, "new", 5L));
    }

    @Test
    void aStatusThatIsNoTurnCostsNoWrite() {
        stableIs(null);

        follow(cluster.rollout, Phase.Progressing);

        assertThat(cluster.templates).containsOnlyKeys("a", "b", "c", "d");
    }

    @Test
    void theStableRevisionAndOnesWithServersOutlastALimitOfZero() {
        cluster.edit(spec -> spec.setRevisionHistoryLimit(0));
        stableIs("a");
        cluster.addServers(1, "c", ServerPhase.ALLOCATED, null);

        follow(cluster.rollout, Phase.Paused);

        assertThat(cluster.templates).containsOnlyKeys("a", "c", "new");
    }

    @Test
    void anUndoKeepsItsRevisionFromTheMomentThatItIsGivenUntilItIsDealtWith() {
        CachedRollout cached = cluster.rollout;
        Recorded.order(cluster, new OperatorOrder(1L, OrderVerb.UNDO, "new", "ops", "", null, "a", List.of()));
        follow(cached, Phase.Progressing);
        assertThat(cluster.templates).containsOnlyKeys("a", "d", "new");

        Recorded.release(cluster, "new", 1, null);
        follow(cluster.rollout, Phase.Progressing);
        assertThat(cluster.templates).containsOnlyKeys("d", "new");
    }

    @Test
    void aSpecThatCannotBeUsedIsNoRevision() {
        follow(cluster.edit(spec -> spec.setProblem("spec.replicas must be a number")), Phase.Stalled);

        assertThat(cluster.templates).containsOnlyKeys("a", "b", "c", "d");
    }

    @Test
    void aRunOfFailedExperimentsDoesNotPushOutTheRevisionThatUndoWouldPick() {
        cluster.templates.putAll(Map.of("e", 5L, "f", 6L));
        cluster.stableAt.putAll(Map.of(
                "a",
                NOW.minusSeconds(3),
                "b",
                NOW.minusSeconds(4),
                "c",
                NOW.minusSeconds(2),
                "d",
                NOW.minusSeconds(1)));
        cluster.rejected.add("c");
        stableIs("d");

        follow(cluster.rollout, Phase.Paused);
        assertThat(cluster.templates).containsOnlyKeys("a", "d", "f", "new");

        follow(cluster.edit(spec -> spec.setRevisionHistoryLimit(0)), Phase.Paused);
        assertThat(cluster.templates).containsOnlyKeys("d", "new");
    }

    private void stableIs(String revision) {
        cluster.status(new CachedStatus(NOW, Phase.Progressing, revision, null, 0, 0, 0, Set.of(), List.of()));
    }

    private void follow(CachedRollout seen, Phase phase) {
        var cache = new FleetCache();
        cluster.showTo(cache);
        RolloutState written = Bench.status(phase, NOW).getAction().getWriteStatus();
        written.setFleet(new FleetStatus());
        written.getFleet().setTargetRevision("new");
        new TemplateHistory(new FleetClient(KEY, cache, cluster)).follow(seen, written);
    }
}
