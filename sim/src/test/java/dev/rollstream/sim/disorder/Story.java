package dev.rollstream.sim.disorder;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.rollstream.sim.agones.SimStage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One seed's run: a fleet, edits among faults, and then the proof that it ends as was asked. */
final class Story {

    private final Simulation simulation;
    private final Surroundings world;
    private final Draw draw;
    private final ReleasePlot plot;
    private final ProtocolPlot protocols;
    private final FetchPlot fetches;
    private final Builds builds;
    private final List<String> drawn = new ArrayList<>();
    private final int noticeSeconds;
    private Manifest spec;
    private Hardware hardware;
    private boolean shared;
    private int traffic;

    private Story(long seed) {
        noticeSeconds = List.of(0, 5, 40, 1_800).get(Math.floorMod(seed, 4));
        simulation = new Simulation(seed);
        world = simulation.world();
        draw = new Draw(world.random());
        plot = new ReleasePlot(simulation, draw, this::note);
        protocols = new ProtocolPlot(seed, simulation, this::note);
        fetches = new FetchPlot(seed, simulation, this::note);
        builds = new Builds(simulation, draw, this::note);
        new RollbackReferee(simulation, builds, this::note);
    }

    static Seeds.Run of(long seed) {
        var story = new Story(seed);
        return new Seeds.Run(DisorderTest.class, story.simulation, story.drawn, story::play);
    }

    private void play() {
        begin();
        startFaults();
        for (int edits = draw.between(0, 3); edits > 0; edits--) {
            edit();
            passAmongOrders(ofMillis(draw.oneIn(3) ? draw.between(0, 3_000) : draw.between(3_000, 40_000)));
        }
        if (draw.oneIn(4) && canFallBack()) {
            releaseAHopelessBuild();
        } else if (draw.oneIn(builds.isGood(spec.image()) ? 6 : 2)) {
            calm();
            expectTheBuffer();
        }
        lastEdit();
        passAmongOrders(ofSeconds(draw.between(0, 40)));
        plot.seeThrough(spec.image());
        // With no room or no surge, players who share servers can keep every place taken for as long as they come.
        boolean mayKeepAllRoom = shared && (hardware.isFull() || hasNoSurge());
        // Where no crash is allowed, each one brings a rollback, and each rollback keeps the old protocol for longer.
        boolean mayKeepRollingBack = builds.crashInTheBackground()
                && spec.rules().getMaxFailures().getValue() == 0
                && spec.rules().getOldClients() != null;
        if (traffic > 0 && !mayKeepAllRoom && draw.oneIn(2) && !mayKeepRollingBack) {
            expectTheEndAmongPlayers();
        }
        calm();
        finish();
        if (shared && !mayKeepAllRoom && !spec.strategy().recreate() && canFallBack() && draw.oneIn(3)) {
            releaseAmongSharingPlayers();
        } else if (canFallBack() && !hardware.isAutoscaled()) {
            protocols.releaseAmongOldClients(spec, suffix -> builds.add(Draw.Quality.GOOD, suffix), patience());
        }
        if (canFallBack()) {
            fetches.cutAFetchShort(image -> builds.add(Draw.Quality.GOOD, image.replaceFirst("^[^@]*", "")));
        }
    }

    private boolean hasNoSurge() {
        return !spec.strategy().recreate() && spec.strategy().maxSurge().getValue() == 0;
    }

    private void releaseAmongSharingPlayers() {
        note("a release among players who share servers", "");
        int seats = Scaling.SEATS * (new Limits(spec, 0, 0).desired() + draw.between(0, 3));
        spec = spec.withSteps()
                .withImage(builds.add(Draw.Quality.GOOD, spec.image().replaceFirst("^[^@]*", "")));
        new SharedRelease(simulation, spec)
                .play(Math.max(1, seats * draw.between(60, 100) / 100), () -> apply(spec), patience());
    }

    private void passAmongOrders(Duration time) {
        plot.giveOrdersWithin(time);
        protocols.giveOrdersWithin(time);
        simulation.pass(time);
    }

    private void begin() {
        draw.quirks(world.cluster());
        spec = plot.withRules(draw.fleet()).withImage(newImage(Draw.Quality.GOOD));
        spec = spec.withRules(rules -> rules.setNoticeSeconds(noticeSeconds));
        spec = protocols.withRules(spec);
        spec = fetches.withRules(spec);
        shared = spec.scaling() instanceof Scaling.FreeSeats || draw.oneIn(3);
        if (shared) {
            note("servers that players share", "");
            simulation.agones().quirks().seats(Scaling.SEATS);
        }
        hardware = new Hardware(simulation, draw, this::note, spec);
        simulation.apply(spec);
        simulation.pass(ofSeconds(draw.oneIn(8) ? draw.between(0, 20) : 90));
        if (draw.oneIn(2)) {
            for (int held = draw.between(1, Math.max(1, world.census().idle())); held > 0; held--) {
                var unused = draw.oneIn(6)
                        ? world.players().reserve()
                        : world.players().allocate();
            }
            simulation.pass(ofSeconds(draw.between(3, 30)));
        }
        if (draw.oneIn(2)) {
            traffic = draw.oneIn(15) ? draw.between(700, 2_000) : draw.between(2_000, 15_000);
            note("traffic", traffic);
            world.faults().switchOn(Fault.PLAYER_RACED_A_WRITE);
            welcomePlayer();
        }
    }

    private void welcomePlayer() {
        if (traffic > 0) {
            Duration length = ofSeconds(draw.between(3, 40));
            var unused = shared && !draw.oneIn(5)
                    ? world.players().lobby().join(length, draw.oneIn(2) ? SimStage.READY : SimStage.SHUTDOWN)
                    : draw.oneIn(10)
                            ? world.players().reserve(length)
                            : draw.oneIn(10)
                                    ? world.players().borrow(length)
                                    : world.players().allocate(length);
            world.after(draw.between(0, traffic), this::welcomePlayer);
        }
    }

    /** Each story has its own mix, so that rare faults are not always drowned by common ones. */
    private void startFaults() {
        if (draw.oneIn(8)) {
            note("no faults", "");
            return;
        }
        world.faults().setSeverity(draw.oneOf(List.of(1, 1, 2, 4)));
        int rarity = draw.between(1, 4);
        for (Fault fault : Fault.values()) {
            if (fault != Fault.PLAYER_RACED_A_WRITE && draw.oneIn(rarity)) {
                world.faults().switchOn(fault);
            }
        }
        if (draw.oneIn(3)) {
            note("two actuators", "");
            simulation.addActuator();
        }
        threaten();
    }

    private void threaten() {
        hardware.threaten();
        if (simulation.kafkaIsUp() && world.faults().strikes(Fault.KAFKA_DOWN)) {
            simulation.stopKafka(ofSeconds(draw.between(5, 200)));
        }
        if (!simulation.ingest().isForbidden() && world.faults().strikes(Fault.NAMESPACE_FORBIDDEN)) {
            simulation.forbidNamespace(ofSeconds(draw.between(5, 120)));
        }
        if (!simulation.orchestrator().failsDecisions() && world.faults().strikes(Fault.DECISIONS_FAIL)) {
            simulation.failDecisions(ofSeconds(draw.between(1, 120)));
        }
        if (world.faults().strikes(Fault.KAFKA_LOST)) {
            simulation.loseKafka();
        }
        world.after(1_000, this::threaten);
    }

    private void edit() {
        switch (draw.between(0, 17)) {
            case 0, 1 -> spec = draw.size(spec);
            case 2 -> spec = draw.size(spec).withImage(newImage(draw.quality()));
            case 3 -> spec = plot.withRules(draw.strategy(spec)).withSettings("settings" + world.now());
            case 4 -> {
                note("a return to an earlier template", "");
                spec = spec.withImage(draw.oneOf(builds.all()));
            }
            case 5 -> {
                delete();
                return;
            }
            case 6 -> {
                builds.spoil(spec.image());
                return;
            }
            case 7 -> {
                note("an unusable spec", "");
                spec = draw.oneIn(2) ? spec : spec.withImage(newImage(draw.quality()));
                apply(spec.unusable());
                return;
            }
            case 8 -> {
                world.rollout()
                        .get()
                        .filter(rollout -> !rollout.deleting())
                        .map(SimRollout::status)
                        .ifPresent(status -> {
                            note("a spec with no size", "");
                            apply(spec.withoutSize(new SizeReferee(simulation.referee(), status).sizes()));
                        });
                return;
            }
            case 9, 10 -> {
                world.rollout().get().filter(rollout -> !rollout.deleting()).ifPresent(this::restore);
                return;
            }
            default -> spec = spec.withImage(newImage(draw.quality()));
        }
        spec = plot.withPause(spec);
        apply(spec);
    }

    private void lastEdit() {
        if (draw.oneIn(10)) {
            delete();
            return;
        }
        List<String> good = builds.all().stream().filter(builds::isGood).toList();
        spec = spec.withImage(!good.isEmpty() && draw.oneIn(3) ? draw.oneOf(good) : newImage(Draw.Quality.GOOD));
        spec = (draw.oneIn(4) ? draw.size(spec) : spec).withRules(rules -> rules.setPaused(false));
        if (hardware.isFull()) {
            // A slow shutdown and a slow pull can outlast a short deadline, and each new try would wait for nodes
            // again.
            spec = spec.withRules(rules -> rules.setProgressDeadlineSeconds(600));
        }
        if (hardware.isFull()
                && !spec.strategy().recreate()
                && spec.strategy().maxUnavailable().getValue() == 0) {
            spec = spec.withBudgets("1", "1"); // With no room, and none to be made, nothing is reachable.
        }
        apply(spec);
    }

    private void apply(Manifest manifest) {
        if (world.rollout().get().filter(SimRollout::deleting).isPresent()) {
            world.rollout().forceAway();
        }
        simulation.apply(manifest);
    }

    private void delete() {
        if (draw.oneIn(2)) {
            note("a deletion", "");
            world.rollout().delete();
        } else {
            note("a forced deletion", "");
            world.rollout().forceAway();
        }
    }

    /** It comes back beside its sets with a new uid, its annotations and no status, and perhaps to an empty Kafka. */
    private void restore(SimRollout backup) {
        note("a restore from a backup", "");
        world.rollout().forceAway();
        if (draw.oneIn(2)) {
            note("a restore with none of Kafka's data", "");
            simulation.loseKafka();
        }
        simulation.restore(backup);
    }

    private void calm() {
        world.faults().stop();
        while (simulation.isInAnOutage()) {
            simulation.pass(ofSeconds(1));
        }
        traffic = 0;
        world.trace().note(() -> "faults and traffic stop");
    }

    /** Its first seconds are among the faults. */
    private void releaseAHopelessBuild() {
        Draw.Quality quality = draw.hopelessQuality();
        spec = spec.withImage(newImage(quality)).withRules(rules -> rules.setPaused(false));
        if (spec.rules().getMaxFailures().equals(Manifest.amount("100%"))) {
            spec = spec.withRules(rules -> rules.setMaxFailures(Manifest.amount("25%")));
        }
        spec = spec.buffer() == null && spec.replicas() == 0 ? spec.withReplicas(1) : spec;
        note("a bad release that must be stopped", "");
        builds.deleteServersReservedForEver();
        apply(spec);
        simulation.pass(ofSeconds(draw.between(0, 20)));
        calm();
        world.players().endMatches(Integer.MAX_VALUE);
        // An earlier build's set may have started more during an outage, and those pass for matches.
        builds.keepDeletingServersReservedForEver(spec.image());
        new BadRelease(simulation, plot, spec, quality).expectItStopped(this::canFallBack, patience());
        expectTheBuffer();
    }

    private void endMatches() {
        world.players().endMatches(Integer.MAX_VALUE);
        builds.keepDeletingServersReservedForEver(null);
    }

    /** However bad the release is, a good stable revision brings Ready back to the floor, for longer than a crash takes. */
    private void expectTheBuffer() {
        simulation.pass(ofSeconds(40));
        if (canFallBack() && !builds.isGood(spec.image())) {
            note("a bad release that must leave the floor", "");
        }
        long deadline = world.now() + patience().toMillis();
        for (int seconds = 0;
                seconds < 20 && canFallBack() && !protocols.leavesNoBackfill();
                simulation.pass(ofSeconds(1))) {
            Manifest inForce = world.rollout().get().orElseThrow().spec();
            int floor = simulation.referee().truth().limitsSince(world.now(), inForce).stream()
                    .mapToInt(limits -> limits.floor(Integer.MAX_VALUE, Integer.MAX_VALUE))
                    .min()
                    .orElseThrow();
            seconds = world.census().count(SimStage.READY) >= floor ? seconds + 1 : 0;
            if (world.now() > deadline) {
                throw new Violation(
                        Violation.Invariant.BUFFER_RESTORED, "Ready does not stay at the floor of " + floor);
            }
        }
        simulation.expectNotices();
        simulation.expectNoFetchPodLeft();
    }

    /** A busy fleet is never at rest, but its rollout must end all the same. */
    private void expectTheEndAmongPlayers() {
        note("a rollout that must end under traffic", "");
        world.faults().stop();
        endMatches();
        simulation.replaceOldServers(patience());
    }

    private boolean canFallBack() {
        return !hardware.isFull()
                && world.rollout()
                        .get()
                        .filter(rollout -> !rollout.deleting() && rollout.spec().usable())
                        .map(SimRollout::status)
                        .map(status -> status.getFleet().getStableRevision())
                        .filter(builds::isGood)
                        .isPresent();
    }

    private void finish() {
        builds.keepDeletingServersReservedForEver(null);
        // Matches may hold all the room, or leave no server to try. Otherwise they must hold nothing up.
        if (!hardware.isFull() && world.rollout().get().isPresent()) {
            simulation.pass(ofSeconds(40));
            if (simulation.referee().truth().limits(spec).spare() > 0) {
                simulation.converge(patience());
            }
        }
        endMatches();
        simulation.converge(patience());
        // Late records drain, and the revision becomes stable. A crash counts for three boots, pulls included.
        simulation.pass(ofMinutes(4));
        simulation.sitOutWaits();
        simulation.converge(patience());
        simulation.expectSilence(ofMinutes(draw.oneIn(50) ? 35 : 2));
        simulation.converge(Duration.ZERO);
    }

    /**
     * One at a time, a server can take a minute: a slow shutdown, a slow boot and minReadySeconds. On a new node it takes
     * two more, for the node and the image.
     */
    private Duration patience() {
        long spare = simulation.referee().truth().limits(spec).spare();
        return ofMinutes(5 + spare * (hardware.isAutoscaled() ? 3 : 1))
                .plusSeconds(spec.rules().getNodeWaitSeconds())
                .plus(protocols.delay(spec))
                .plus(fetches.longestDelay())
                .plus(spec.rules().getSteps().isEmpty() ? Duration.ZERO : ReleasePlot.LONGEST_DELAY);
    }

    private String newImage(Draw.Quality quality) {
        String image = builds.add(quality, protocols.suffix());
        plot.released(image);
        fetches.released();
        return image;
    }

    private void note(String what, Object detail) {
        drawn.add(what);
        world.trace().note(() -> "drawn: " + what + " " + detail);
    }
}
