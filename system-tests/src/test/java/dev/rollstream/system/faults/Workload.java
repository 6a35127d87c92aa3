package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.sim.agones.SimStage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What a fault meets: a fleet with players coming and going, releases at their floor, and a probe in each partition. */
final class Workload implements AutoCloseable {
    private static final int BUFFER = 16;
    private static final double PLAYERS_PER_SECOND = 0.5;
    private static final Duration MATCH = Duration.ofSeconds(10);

    private final String name;
    private final Topics topics;
    private final BiFunction<String, String, TestFleet> create;
    private final TestFleet busy;
    private final List<ResizeProbe> probes;
    private final List<HalfRolled> releases = new ArrayList<>();

    /** {@code create} takes a fleet's name and the fields of its spec. */
    Workload(String name, Topics topics, BiFunction<String, String, TestFleet> create) {
        this.name = name;
        this.topics = topics;
        this.create = create;
        busy = create.apply(name + "-busy", """
                autoscaler: {policy: {type: Buffer, buffer: {bufferSize: %s, maxReplicas: 100}}},
                  strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}""".formatted(BUFFER));
        probes = IntStream.range(0, ServiceProcesses.PARTITIONS)
                .mapToObj(partition -> new ResizeProbe(create.apply(nameIn(partition, "probe"), "replicas: 1")))
                .toList();
        busy.fill(BUFFER, 0);
        busy.players.startTraffic(PLAYERS_PER_SECOND, MATCH);
        busy.rollHalfway();
    }

    /** Returns in the middle of one more release, whose rollout is in that partition. */
    HalfRolled release(int partition) {
        var release = new HalfRolled(fields -> create.apply(nameIn(partition, "release" + releases.size()), fields));
        releases.add(release);
        return release;
    }

    /** Until the releases have replaced their Ready servers, and every partition is being decided for. */
    void awaitProgress() {
        WAIT.alias("the releases go on")
                .until(() -> releases.stream()
                        .allMatch(release -> release.fleet.players.count(SimStage.READY, TestFleet.OLD) == 0));
        probes.forEach(ResizeProbe::awaitResize);
    }

    /** The longest that a resize has waited since that moment, in any partition. */
    Duration longestWaitSince(Instant moment) {
        return probes.stream()
                .map(probe -> probe.longestSince(moment))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Finishes and deletes every fleet, and makes all the checks. */
    void assertItEndsWell() {
        close();
        probes.forEach(ResizeProbe::awaitStop);
        releases.forEach(HalfRolled::assertItEndsWell);
        busy.awaitSettled(Phase.Complete, TestFleet.NEW, BUFFER, List.of());
        assertThat(busy.players.score().matchesByImage()).as("matches played").isNotEmpty();

        List<TestFleet> fleets = new ArrayList<>(List.of(busy));
        probes.forEach(probe -> fleets.add(probe.fleet));
        fleets.forEach(TestFleet::delete);
        fleets.forEach(fleet -> fleet.awaitWoundDown(List.of()));
        releases.forEach(release -> fleets.add(release.fleet));
        for (TestFleet fleet : fleets) {
            // The last result may still be on its way.
            WAIT.alias("the commands of " + fleet.key.name())
                    .pollInterval(Duration.ofSeconds(3))
                    .atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> CommandTrail.read(topics, fleet.key).assertNoneLostOrOutOfTurn());
        }
    }

    private String nameIn(int partition, String role) {
        return IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> name + "-" + role + "-" + number)
                .filter(candidate ->
                        RolloutKey.fleet("default", "default", candidate).partition(ServiceProcesses.PARTITIONS)
                                == partition)
                .findFirst()
                .orElseThrow();
    }

    /** Stops the players and the probes. */
    @Override
    public void close() {
        busy.players.stopTraffic();
        probes.forEach(ResizeProbe::stop);
    }
}
