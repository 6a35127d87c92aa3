package dev.rollstream.sim.disorder;

import dev.rollstream.sim.agones.Behaviour;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The images that a story has released, and what each is really like. */
final class Builds {
    private final Simulation simulation;
    private final Draw draw;
    private final BiConsumer<String, Object> note;
    private final Map<String, Draw.Quality> qualities = new LinkedHashMap<>();
    private final Map<String, Behaviour> behaviours = new HashMap<>();
    private final Set<String> unpullable = new HashSet<>();
    /** The share of the matches that crash on every build of this game. */
    private final double backgroundCrashes;

    private boolean deleting;
    private String spared;

    Builds(Simulation simulation, Draw draw, BiConsumer<String, Object> note) {
        this.simulation = simulation;
        this.draw = draw;
        this.note = note;
        backgroundCrashes = draw.oneIn(4) ? draw.oneOf(List.of(0.01, 0.05, 0.2)) : 0;
    }

    String add(Draw.Quality quality) {
        return add(quality, "");
    }

    /** {@code suffix} ends the image's name, and so gives its protocol. */
    String add(Draw.Quality quality, String suffix) {
        String image = "v" + qualities.size() + suffix;
        note.accept("release " + quality, image);
        Behaviour behaviour = draw.behaviour(quality, trait -> note.accept(trait, image));
        if (backgroundCrashes > 0) {
            note.accept("a build with a background crash rate", backgroundCrashes);
            behaviour = behaviour.with(draw.crashInMatches(backgroundCrashes));
        }
        qualities.put(image, quality);
        behaviours.put(image, behaviour);
        simulation.agones().setBehaviour(image, behaviour);
        if (quality == Draw.Quality.REFUSED) {
            refuse(image);
        }
        return image;
    }

    /** Its servers live on, and no more can be started. */
    void spoil(String image) {
        if (draw.oneIn(2)) {
            note.accept("an old image that cannot be pulled", image);
            qualities.replace(image, Draw.Quality.GOOD, Draw.Quality.CANNOT_BE_PULLED);
            unpullable.add(image);
            simulation.agones().setBehaviour(image, Behaviour.cannotBePulled());
        } else {
            note.accept("an old template that Agones refuses", image);
            qualities.replace(image, Draw.Quality.GOOD, Draw.Quality.REFUSED);
            refuse(image);
        }
    }

    boolean crashInTheBackground() {
        return backgroundCrashes > 0;
    }

    List<String> all() {
        return List.copyOf(qualities.keySet());
    }

    boolean isGood(String image) {
        return qualities.get(image) == Draw.Quality.GOOD;
    }

    boolean cannotBePulled(String image) {
        return unpullable.contains(image) || qualities.get(image) == Draw.Quality.CANNOT_BE_PULLED;
    }

    /** Of a good build. */
    Duration pullTime(String image) {
        return behaviours.get(image).launch().pullTime();
    }

    /** rollstream removes no Reserved server, so somebody has to delete those that will never be anything else. */
    void deleteServersReservedForEver() {
        for (SimServer server : simulation.world().cluster().servers().list()) {
            if (server.stage() == SimStage.RESERVED
                    && !server.template().image().equals(spared)
                    && qualities.get(server.template().image()) == Draw.Quality.RESERVES_FOR_EVER) {
                simulation.agones().deletePod(server);
            }
        }
    }

    /** Also those that are still booting, or that a set starts before the release has been turned away. */
    void keepDeletingServersReservedForEver(String except) {
        spared = except;
        if (!deleting && qualities.containsValue(Draw.Quality.RESERVES_FOR_EVER)) {
            deleting = true;
            deleteAgainAndAgain();
        }
    }

    private void deleteAgainAndAgain() {
        deleteServersReservedForEver();
        simulation.world().after(10_000, this::deleteAgainAndAgain);
    }

    private void refuse(String image) {
        simulation.world().cluster().refuse(image, "the webhook denied the request");
    }
}
