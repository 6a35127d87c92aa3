package dev.rollstream.sim.agones;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** The program in each pod: it gets Ready, hangs or crashes, as its image's behaviour has it. */
final class GameBinaries {
    private final World world;
    private final Function<String, Behaviour> behaviours;
    private final Set<String> launched = new HashSet<>();

    GameBinaries(World world, Function<String, Behaviour> behaviours) {
        this.world = world;
        this.behaviours = behaviours;
        world.pods().listen(change -> launchIfDue(change.latest().name()));
        world.servers().follow(change -> {
            if (change.after() == null) {
                launched.remove(change.latest().uid());
            } else {
                launchIfDue(change.latest().name());
            }
        });
    }

    private void launchIfDue(String name) {
        SimServer server = world.servers().get(name);
        if (server == null || !booting(server)) {
            return;
        }
        SimPod pod = world.pods().get(name);
        if (pod == null || pod.status() != SimPod.Status.RUNNING || !launched.add(server.uid())) {
            return;
        }
        Behaviour behaviour = behaviours.apply(server.template().image());
        if (world.random().nextDouble() < behaviour.bootChance()) {
            world.timeline().after(behaviour.bootTime().apply(world.random()), () -> becomeReady(server, behaviour));
        } else if (behaviour.healthTimeout() != null) {
            failAfter(behaviour.healthTimeout(), server);
        }
    }

    private void becomeReady(SimServer server, Behaviour behaviour) {
        world.servers().update(server, GameBinaries::booting, found -> found.withState(Stage.READY));
        if (behaviour.uptime() != null) {
            failAfter(behaviour.uptime().apply(world.random()), server);
        }
    }

    private void failAfter(Duration time, SimServer server) {
        world.timeline()
                .after(
                        time,
                        () -> world.servers()
                                .update(
                                        server,
                                        found -> found.stage().live(),
                                        found -> found.withState(Stage.UNHEALTHY)));
    }

    private static boolean booting(SimServer server) {
        return server.stage() == Stage.SCHEDULED;
    }
}
