package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.sim.agones.Players;
import dev.rollstream.sim.agones.Template;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What goes on around a node rollout in every seed: fleets, their releases, players, other pods and faults. */
final class NodeScene {
    static final Duration CONVERGES_WITHIN = ofMinutes(30);

    private static final String LOBBY = "lobby";

    private final Simulation simulation;
    private final NodeSimulation nodes;
    private final Surroundings world;
    private final Draw draw;
    private final Builds builds;
    private final List<String> drawn = new ArrayList<>();
    private Manifest fleet;
    private int traffic;

    NodeScene(Simulation simulation, NodeSimulation nodes, Draw draw) {
        this.simulation = simulation;
        this.nodes = nodes;
        this.draw = draw;
        world = simulation.world();
        builds = new Builds(simulation, draw, this::note);
        new RollbackReferee(simulation, builds, this::note);
    }

    List<String> drawn() {
        return drawn;
    }

    void fillTheNodes() {
        fleet = draw.fleet().withImage(builds.add(Draw.Quality.GOOD));
        simulation.apply(fleet);
        if (draw.oneIn(3)) {
            note("a native Fleet");
            world.cluster().createSet(LOBBY, Template.unmanaged(LOBBY, "lobby"), draw.between(1, 8));
        }
        if (draw.oneIn(3)) {
            note("other pods");
            world.cluster().workloads().addDaemonSet("logs");
            world.cluster().workloads().deploy("api", 3);
            world.cluster().workloads().protect("api", draw.between(0, 3));
        }
        simulation.pass(ofSeconds(draw.oneIn(4) ? 75 : 15));
        for (int held = draw.between(0, 3); held > 0; held--) {
            var unused = draw.oneIn(6) ? players().reserve() : players().allocate();
        }
        if (draw.oneIn(2)) {
            note("traffic");
            traffic = draw.between(3_000, 15_000);
            world.faults().switchOn(Fault.PLAYER_RACED_A_WRITE);
            welcomePlayer();
        }
    }

    void startFaults() {
        if (draw.oneIn(8)) {
            note("no faults");
            return;
        }
        int rarity = draw.between(1, 4);
        Stream.of(Fault.values())
                .filter(fault -> fault != Fault.PLAYER_RACED_A_WRITE && draw.oneIn(rarity))
                .forEach(world.faults()::switchOn);
        if (draw.oneIn(rarity)) {
            note("AWS throttling");
            int oneIn = draw.between(2, 10);
            world.cluster().aws().throttle(request -> draw.oneIn(oneIn));
        }
        if (draw.oneIn(3)) {
            note("two actuators");
            simulation.addActuator();
            nodes.addActuator();
        }
        threatenKafka();
    }

    void release(Draw.Quality quality) {
        fleet = fleet.withImage(builds.add(quality));
        simulation.apply(fleet);
    }

    void endMatches() {
        world.players().endMatches(Integer.MAX_VALUE);
        world.cluster().agones().fleet(LOBBY).players().endMatches(Integer.MAX_VALUE);
    }

    void calm() {
        world.faults().stop();
        world.cluster().aws().throttle(request -> false);
        while (!simulation.kafkaIsUp()) {
            simulation.pass(ofSeconds(1));
        }
        traffic = 0;
        world.cluster().workloads().protect("api", 0);
        world.trace().note(() -> "faults, traffic and meddling stop");
    }

    /** A drain waits for its servers' replacements, which a bad build that nobody turns back never supplies. */
    void mendTheBuild() {
        if (!builds.isGood(fleet.image())) {
            simulation.pass(ofSeconds(draw.between(0, 60)));
            release(Draw.Quality.GOOD);
        }
        builds.keepDeletingServersReservedForEver(null);
    }

    /** The fleet reaches its goal, no rollout has left anything, and nothing more is written. */
    void expectTheEnd() {
        resumeAfterARollback();
        simulation.converge(CONVERGES_WITHIN);
        // Late records drain, and the revision becomes stable.
        simulation.pass(ofMinutes(2));
        if (simulation
                .operator()
                .release()
                .map(it -> it.getEvidence().getTarget())
                .isPresent()) {
            // A crash counts for three boots, pulls included.
            simulation.pass(ofMinutes(2));
        }
        simulation.sitOutWaits();
        simulation.converge(CONVERGES_WITHIN);
        nodes.converge(Duration.ZERO);
        nodes.expectSilence(ofMinutes(1));
    }

    void note(String what) {
        note(what, "");
    }

    private void note(String what, Object detail) {
        drawn.add(what);
        world.trace().note(() -> "drawn: " + what + " " + detail);
    }

    private Players players() {
        return draw.oneIn(4) ? world.cluster().agones().fleet(LOBBY).players() : world.players();
    }

    private void welcomePlayer() {
        if (traffic > 0) {
            Duration length = ofSeconds(draw.between(3, 40));
            var unused = draw.oneIn(6) ? players().borrow(length) : players().allocate(length);
            world.after(draw.between(0, traffic), this::welcomePlayer);
        }
    }

    private void threatenKafka() {
        if (simulation.kafkaIsUp() && world.faults().strikes(Fault.KAFKA_DOWN)) {
            simulation.stopKafka(ofSeconds(draw.between(5, 100)));
        }
        if (world.faults().strikes(Fault.KAFKA_LOST)) {
            simulation.loseKafka();
        }
        world.after(1_000, this::threatenKafka);
    }

    /** The {@link RollbackReferee} has found each of them founded, as when a sound build's matches crashed by chance. */
    private void resumeAfterARollback() {
        Operator operator = simulation.operator();
        operator.release().map(ReleaseStatus::getRollback).ifPresent(rollback -> operator.resume());
        world.after(5_000, this::resumeAfterARollback);
    }
}
