package dev.rollstream.sim.disorder;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.rollstream.audit.AuditedRelease;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.sim.agones.Exit;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One seed's run of releases, rollbacks, deaths and outages, in which the story keeps its own record. The faults that
 * blur a view are left to {@link Story}, so that here the figures must be exact.
 */
final class FiguresStory extends ClosedLoop {
    private static final Map<Exit, DeathCause> CAUSES = new TreeMap<>(Map.of(
            Exit.ERROR_CODE,
            DeathCause.ExitCode,
            Exit.OUT_OF_MEMORY,
            DeathCause.OutOfMemory,
            Exit.FAILED_HEALTH_CHECK,
            DeathCause.FailedHealthCheck));

    private final FiguresReferee figures = new FiguresReferee(simulation);
    private final Draw draw = new Draw(world.random());
    private final List<String> drawn = new ArrayList<>();
    private final Map<DeathCause, Long> killed = new TreeMap<>();
    private long crashedMatches;

    private FiguresStory(long seed) {
        super(seed);
    }

    static Seeds.Run of(long seed) {
        var story = new FiguresStory(seed);
        return new Seeds.Run(FiguresTest.class, story.simulation, story.drawn, story::play);
    }

    private void play() {
        create(Manifest.ofReplicas(draw.between(8, 40))
                .withSteps(new CanaryStep(draw.between(10, 60), null, null, null))
                .withRules(rules -> rules.setMaxFailures(Manifest.amount("100%"))));
        playMatches();
        sitThroughAnOutage();
        release("v1");
        pass(draw.between(20, 40));
        playMatches();
        if (draw.oneIn(2)) {
            drawn.add("a release that had the fleet");
            allocate(1);
            simulation.operator().promoteFully();
            pass(draw.between(20, 45));
            playMatches();
        }
        boolean underWay = !"v1".equals(status().getFleet().getStableRevision());
        simulation.operator().undoTo("v0");
        pass(120);
        if (underWay) {
            drawn.add("a rollback that ended a release");
            expectTheLowestOfTheRelease();
        }
        sitThroughAnOutage();
        playMatches();
    }

    private void playMatches() {
        List<SimServer> servers = new ArrayList<>(allocate(draw.between(1, ready() / 2)));
        pass(2);
        Stream.of("v0", "v1")
                .flatMap(image -> readyServers(image).stream())
                .limit(draw.between(0, 1))
                .forEach(servers::add);
        for (SimServer server : servers) {
            boolean inAMatch = now(server).stage() == SimStage.ALLOCATED;
            if (draw.oneIn(2) && now(server).stage().live()) {
                Exit exit = draw.oneOf(List.copyOf(CAUSES.keySet()));
                agones.crash(server, exit);
                killed.merge(CAUSES.get(exit), 1L, Long::sum);
                crashedMatches += inAMatch ? 1 : 0;
            } else if (inAMatch) {
                players.endMatch(server);
            }
        }
        pass(15);
        expectTheRecord();
    }

    /** What dies while no one watches is in no count. */
    private void sitThroughAnOutage() {
        Duration length = ofSeconds(draw.between(30, 120));
        String what = draw.oneOf(List.of("Kafka", "ingest", "everything"));
        drawn.add("an outage of " + what);
        SimServer match = allocate(1).get(0);
        pass(15);
        switch (what) {
            case "Kafka" -> simulation.stopKafka(length);
            case "ingest" -> simulation.stopIngest(length);
            default -> simulation.stopEverything(length);
        }
        pass(5);
        agones.crash(match, Exit.OUT_OF_MEMORY);
        simulation.pass(length.plusSeconds(40));
        expectTheRecord();
    }

    private void expectTheRecord() {
        expectEventually(
                "the counts",
                () -> List.of(ready(), census.count(SimStage.ALLOCATED), census.live()),
                fleet -> List.of(fleet.getReadyReplicas(), fleet.getAllocatedReplicas(), fleet.getReplicas()));
        DeathCounts deaths = figures.audit().deaths();
        expect(
                "the deaths",
                killed,
                Stream.ofNullable(deaths)
                        .flatMap(all -> all.getCauses().stream())
                        .collect(groupingBy(DeathGroup::getCause, summingLong(DeathGroup::getServers))));
        expect("the crashed matches", crashedMatches, deaths == null ? 0 : deaths.getCrashedMatches());
        expect("the state by the journal", simulation.published(), figures.stateAt(world.instant()));
    }

    private void expectTheLowestOfTheRelease() {
        List<Integer> ofAudit = figures.audit().releases().stream()
                .skip(1)
                .map(AuditedRelease::lowestReady)
                .toList();
        expect(
                "the fewest Ready in the status",
                score().lowestReady(),
                status().getFleet().getLowestReady());
        expect("the fewest Ready in the audit", List.of(score().lowestReady(), score().lowestReady()), ofAudit);
    }

    /** Counts are published up to a second late. */
    private void expectEventually(String what, Supplier<Object> truth, Function<FleetStatus, Object> told) {
        simulation.await(
                Violation.Invariant.FIGURES_ARE_TRUE,
                () -> Optional.of(what + " are " + truth.get())
                        .filter(unused -> !truth.get().equals(told.apply(status().getFleet()))),
                ofSeconds(30));
    }

    private static void expect(String what, Object truth, Object told) {
        if (!truth.equals(told)) {
            throw new Violation(
                    Violation.Invariant.FIGURES_ARE_TRUE, what + ": expected " + truth + ", and found " + told);
        }
    }
}
