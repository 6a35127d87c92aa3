package dev.rollstream.sim.agones;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Agones, with the scheduler, kubelets, game binaries and players around it, at work in one world. */
public final class Agones {
    private final World world;
    private final Quirks quirks = new Quirks();
    private final Map<String, Fleet> fleets = new HashMap<>();
    private final Map<String, Behaviour> behaviours = new HashMap<>();
    private final PodScheduler scheduler;
    private final Kubelets kubelets;
    private Behaviour usual = Behaviour.bootsIn(Duration.ofSeconds(1));

    public Agones(World world) {
        this.world = world;
        world.servers()
                .follow(change -> fleet(change.latest().template().fleet()).record(change));
        new SetController(world, quirks);
        new ServerController(world, quirks);
        new GameBinaries(world, this::behaviourOf);
        scheduler = new PodScheduler(world, quirks);
        kubelets = new Kubelets(world, quirks, this::behaviourOf);
    }

    public Quirks quirks() {
        return quirks;
    }

    public Fleet fleet(String name) {
        return fleets.computeIfAbsent(name, key -> Fleet.in(world));
    }

    /** Applies to servers that have not begun to boot, including those that wait for the image. */
    public void setBehaviour(String image, Behaviour behaviour) {
        behaviours.put(image, behaviour);
        kubelets.retryPulls();
    }

    /** For images with no behaviour of their own. At first they boot in a second. */
    public void setUsualBehaviour(Behaviour behaviour) {
        usual = behaviour;
        kubelets.retryPulls();
    }

    /** How many pods the whole cluster holds. At first there is no limit. Lowering it evicts nothing. */
    public void setRoom(int pods) {
        scheduler.setRoom(pods);
    }

    private Behaviour behaviourOf(String image) {
        return behaviours.getOrDefault(image, usual);
    }
}
