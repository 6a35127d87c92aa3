package dev.rollstream.actuator.fleet;

import static dev.rollstream.actuator.fleet.Bench.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.AutoscalerSpec;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PolicyEntry;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SlotCount;
import dev.rollstream.schemas.avro.SlotPolicy;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FleetMetersTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final FakeCluster cluster = new FakeCluster();
    private final FleetCaches caches = new FleetCaches();
    private boolean synced = true;
    private final FleetMeters meters = new FleetMeters(caches, namespace -> synced, registry);

    @BeforeEach
    void rollHalfway() {
        cluster.addServers(4, "new", ServerPhase.READY, null);
        cluster.addServers(2, "new", ServerPhase.STARTING, null);
        cluster.addServers(1, "new", ServerPhase.FAILED, null);
        cluster.addServers(3, "old", ServerPhase.READY, null);
        cluster.addServers(5, "old", ServerPhase.ALLOCATED, null);
        cluster.addServers(1, "old", ServerPhase.RESERVED, null);
        cluster.addServers(2, "old", ServerPhase.SHUTDOWN, null);
        cluster.addServers(1, "old", ServerPhase.DELETING, null);
        cluster.status(new CachedStatus(Bench.NOW, Phase.Progressing, "old", "a", 8, 14, 6, Set.of(), List.of()));
        cluster.showTo(caches.of(KEY));
    }

    @Test
    void countsAsAgonesDoesUnderItsNameAndLabels() {
        String series = "agones_fleets_replicas_count{name=\"game\",namespace=\"games\",type=\"%s\"} %s.0";

        assertThat(served())
                .filteredOn(line -> line.startsWith("agones"))
                .containsExactlyInAnyOrder(
                        series.formatted("total", 16),
                        series.formatted("ready", 7),
                        series.formatted("allocated", 5),
                        series.formatted("reserved", 1),
                        series.formatted("desired", 14));
    }

    @Test
    void countsEachRevisionByStateBesideTheFloor() {
        String series = "rollstream_fleet_servers{name=\"game\",namespace=\"games\",revision=\"%s\",state=\"%s\"} %s.0";

        assertThat(served())
                .contains(
                        series.formatted("new", "booting", 2),
                        series.formatted("new", "failed", 1),
                        series.formatted("new", "allocated", 0),
                        series.formatted("old", "leaving", 3),
                        "rollstream_fleet_floor{name=\"game\",namespace=\"games\"} 6.0");
    }

    @Test
    void freeSlotsAreThoseOfAcceptingMatchesByThePolicysKeyOrElseTheFullest() {
        String series = "rollstream_fleet_free_slots{autoscaled=\"%s\",name=\"game\",namespace=\"games\"} %s.0";
        var slots = Map.of("list/players", new SlotCount(7, 10), "counter/rooms", new SlotCount(0, 20));
        for (boolean accepting : List.of(true, false)) {
            cluster.addServer(
                    ServerState.newBuilder()
                            .setRevision("new")
                            .setPhase(ServerPhase.ALLOCATED)
                            .setOverflowMarked(false)
                            .setSlots(slots)
                            .setAccepting(accepting)
                            .build(),
                    null);
        }
        cluster.showTo(caches.of(KEY));
        assertThat(served())
                .contains(
                        series.formatted(false, 3), "rollstream_fleet_desired{name=\"game\",namespace=\"games\"} 14.0");

        var rooms = new SlotPolicy("counter/rooms", new CountOrPercent(5, false), 0L, 100L, null);
        cluster.edit(spec ->
                spec.setAutoscaler(new AutoscalerSpec(List.of(new PolicyEntry("policy", null, null, rooms, null)))));
        cluster.showTo(caches.of(KEY));
        assertThat(served())
                .filteredOn(line -> line.contains("free_slots"))
                .containsExactly(series.formatted(true, 20));
    }

    @Test
    void saysWhenTheSpecCannotBeUsedAndGoesOnCounting() {
        String series = "rollstream_fleet_spec_unusable{name=\"game\",namespace=\"games\"} ";
        assertThat(served()).contains(series + "0.0");

        cluster.edit(spec -> spec.setEditProblem("spec.replicas must be a count"));
        cluster.showTo(caches.of(KEY));

        assertThat(served()).contains(series + "1.0", "rollstream_fleet_floor{name=\"game\",namespace=\"games\"} 6.0");
    }

    @Test
    void seriesGoWithTheirRevisionAndTheirRolloutButAnEmptyFleetStillSaysZero() {
        assertThat(served()).anyMatch(line -> line.contains("\"old\""));

        caches.of(KEY).servers().clear();
        assertThat(served())
                .noneMatch(line -> line.contains("\"old\""))
                .anyMatch(line -> line.endsWith("revision=\"new\",state=\"ready\"} 0.0"))
                .anyMatch(line -> line.endsWith("type=\"ready\"} 0.0"));

        caches.of(KEY).rollouts().clear();
        assertThat(served()).isEmpty();
    }

    @Test
    void saysNothingOfANamespaceThatIsStillBeingListed() {
        synced = false;

        assertThat(served()).isEmpty();
    }

    private List<String> served() {
        meters.count();
        return registry.scrape().lines().filter(line -> !line.startsWith("#")).toList();
    }
}
