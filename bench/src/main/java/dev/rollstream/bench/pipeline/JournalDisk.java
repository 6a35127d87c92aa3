package dev.rollstream.bench.pipeline;

import dev.rollstream.bench.lab.Checks;
import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Lab;
import dev.rollstream.bench.lab.Report;
import dev.rollstream.cli.Rollstream;
import dev.rollstream.sim.SimulatedCluster;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.kube.LiveFleet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a match and a release cost in the journal on the broker's disk, with the simulated Agones and its players. */
public final class JournalDisk {
    private static final int BUFFER = 100;
    private static final Duration LOAD = Duration.ofMinutes(1);
    private static final Duration MATCH = Duration.ofSeconds(10);
    private static final Duration QUIET = Duration.ofSeconds(5);
    private static final String MANIFEST = """
            apiVersion: rollstream.dev/v1
            kind: FleetRollout
            metadata: {name: game}
            spec:
              autoscaler: {policy: {type: Buffer, buffer: {bufferSize: %s, maxReplicas: 1000}}}
              template: {spec: {template: {spec: {containers: [{name: game, image: "game:1"}]}}}}
            """.formatted(BUFFER);

    private JournalDisk() {}

    public static void run(Lab lab) throws Exception {
        try (var cluster = new SimulatedCluster();
                var installation = new Installation(lab, "disk", 1)) {
            cluster.api().writeKubeconfig(lab.kubeconfig());
            for (String service : List.of("ingest", "orchestrator", "actuator")) {
                installation.service(service, service);
            }
            cluster.apply(MANIFEST);
            LiveFleet fleet = cluster.fleet("default", "game");
            Checks.await(
                    "a stable revision",
                    Duration.ofSeconds(1),
                    () -> cluster.rollout("default", "game")
                            .filter(rollout ->
                                    rollout.status().path("stableRevision").isString())
                            .isPresent());
            long before = bytesAtRest(installation, fleet);
            Report.table(
                    "Disk: the journal of a fleet with a buffer of " + BUFFER,
                    "Load",
                    "Matches or servers",
                    "Bytes for each");
            for (int perSecond : List.of(1, 10)) {
                int played = played(fleet);
                fleet.startTraffic(perSecond, MATCH);
                Thread.sleep(LOAD.toMillis());
                fleet.stopTraffic();
                played = played(fleet) - played;
                before = report(
                        "Players ask for " + perSecond + " a second", played, before, bytesAtRest(installation, fleet));
            }
            cluster.release("default", "game", "game:2");
            Checks.await("the release", Duration.ofSeconds(1), () -> fleet.count(SimStage.READY, "game:2") == BUFFER);
            report("A release to idle servers", BUFFER, before, bytesAtRest(installation, fleet));

            List<String> replay = new ArrayList<>(List.of("replay"));
            replay.addAll(installation.kafkaFlags());
            installation
                    .start("replay", Collector.of("replay"), Rollstream.class, replay)
                    .finish();
        }
    }

    private static int played(LiveFleet fleet) {
        return fleet.score().allocations() - fleet.score().failedAllocations();
    }

    private static long report(String load, int units, long before, long after) {
        Report.row(load, Report.whole(units), Report.whole((after - before) / (double) units));
        return after;
    }

    private static long bytesAtRest(Installation installation, LiveFleet fleet) throws Exception {
        long[] bytes = {-1};
        Checks.await("the fleet to rest", QUIET, () -> {
            long earlier = bytes[0];
            bytes[0] = installation.journalBytes();
            return bytes[0] == earlier
                    && fleet.count(SimStage.READY) == BUFFER
                    && fleet.servers().size() == BUFFER;
        });
        return bytes[0];
    }
}
