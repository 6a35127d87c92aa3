package dev.rollstream.sim.agones;

import dev.rollstream.sim.agones.Behaviour.Trigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** The program in each pod: it gets Ready, hangs or crashes, as its image's behaviour has it. */
final class GameBinaries {
    private static final class Game {
        private final Behaviour behaviour;
        /** The version at which its server entered its present stage. */
        private long stageBegan;

        Game(Behaviour behaviour) {
            this.behaviour = behaviour;
        }
    }

    private final World world;
    private final Function<String, Behaviour> behaviours;
    private final Map<String, Game> launched = new HashMap<>();
    private final List<Consumer<SimServer>> crashListeners = new ArrayList<>();

    GameBinaries(World world, Function<String, Behaviour> behaviours) {
        this.world = world;
        this.behaviours = behaviours;
        world.pods().listen(change -> launchIfDue(change.latest().name()));
        world.servers().follow(this::serverChanged);
    }

    void onCrash(Consumer<SimServer> listener) {
        crashListeners.add(listener);
    }

    /** Does nothing to a game that is not running, or whose server is on its way out. */
    void stop(SimServer server, Exit exit) {
        SimServer found = world.servers().current(server);
        SimPod pod = world.pods().get(server.name());
        if (found == null || !found.stage().live() || pod == null || !pod.running()) {
            return;
        }
        crashListeners.forEach(listener -> listener.accept(found));
        switch (exit) {
            case CODE_ZERO -> end(pod, SimPod.Status.SUCCEEDED);
            case ERROR_CODE -> end(pod, SimPod.Status.FAILED);
            case OUT_OF_MEMORY -> end(pod, SimPod.Status.OOM_KILLED);
            case FAILED_HEALTH_CHECK -> end(found, SimStage.UNHEALTHY);
            case SDK_SHUTDOWN -> end(found, SimStage.SHUTDOWN);
        }
    }

    private void end(SimPod pod, SimPod.Status status) {
        world.pods().update(pod, SimPod::running, found -> found.withStatus(status));
    }

    private void end(SimServer server, SimStage stage) {
        world.servers().update(server, found -> found.stage().live(), found -> found.withState(stage));
    }

    private void serverChanged(Change<SimServer> change) {
        SimServer server = change.latest();
        SimServer before = change.before();
        Game game = launched.get(server.uid());
        if (change.after() == null) {
            launched.remove(server.uid());
        } else if (game == null) {
            launchIfDue(server.name());
        } else if (before != null && before.stage() != server.stage()) {
            game.stageBegan = server.version();
            BooleanSupplier sameStage = () -> game.stageBegan == server.version();
            if (server.stage() == SimStage.READY) {
                planCrashes(server, game, Trigger.IDLE, sameStage);
            } else if (server.stage() == SimStage.ALLOCATED) {
                planCrashes(server, game, Trigger.MATCH, sameStage);
            }
        }
    }

    private void launchIfDue(String name) {
        SimServer server = world.servers().get(name);
        if (server == null
                || server.stage() != SimStage.SCHEDULED
                || launched.containsKey(server.uid())
                || !runs(name)) {
            return;
        }
        var game = new Game(behaviours.apply(server.template().image()));
        launched.put(server.uid(), game);
        Behaviour.Boot boot = game.behaviour.boot();
        if (world.random().nextDouble() < boot.chance()) {
            world.timeline().after(boot.time().apply(world.random()), () -> finishBoot(server, game));
        } else if (boot.healthTimeout() != null) {
            world.timeline().after(boot.healthTimeout(), () -> stop(server, Exit.FAILED_HEALTH_CHECK));
        }
    }

    private void finishBoot(SimServer server, Game game) {
        Duration reservedFor = game.behaviour.boot().reservedFor();
        if (Duration.ZERO.equals(reservedFor)) {
            becomeReady(server, game, SimStage.SCHEDULED);
        } else if (move(server, SimStage.SCHEDULED, SimStage.RESERVED) && reservedFor != null) {
            world.timeline().after(reservedFor, () -> becomeReady(server, game, SimStage.RESERVED));
        }
    }

    private void becomeReady(SimServer server, Game game, SimStage from) {
        move(server, from, SimStage.READY);
        planCrashes(server, game, Trigger.UPTIME, () -> true);
    }

    private boolean move(SimServer server, SimStage from, SimStage to) {
        return runs(server.name())
                && world.servers().update(server, found -> found.stage() == from, found -> found.withState(to));
    }

    private void planCrashes(SimServer server, Game game, Trigger trigger, BooleanSupplier stillDue) {
        for (Behaviour.Crash crash : game.behaviour.crashes()) {
            if (crash.trigger() == trigger
                    && (crash.share() >= 1 || world.random().nextDouble() < crash.share())) {
                world.timeline().after(crash.after().apply(world.random()), () -> {
                    if (stillDue.getAsBoolean()) {
                        stop(server, crash.exit());
                    }
                });
            }
        }
    }

    private boolean runs(String name) {
        SimPod pod = world.pods().get(name);
        return pod != null && pod.running();
    }
}
