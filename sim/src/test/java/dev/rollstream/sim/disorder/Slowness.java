package dev.rollstream.sim.disorder;

import dev.rollstream.sim.agones.SimServer;
import java.util.HashMap;
import java.util.Map;

/**
 * How much longer than a boot "one boot time" can be for a fleet whose nodes come and go. It runs from a server's
 * creation, so it includes the wait for a node.
 */
final class Slowness {
    private final Map<String, Long> createdAt = new HashMap<>();
    private long longestWait;

    Slowness(Surroundings world) {
        world.cluster().servers().listen(change -> {
            SimServer server = change.latest();
            if (change.before() == null) {
                createdAt.put(server.uid(), world.now());
            } else if (change.before().node() == null && server.node() != null) {
                longestWait = Math.max(longestWait, world.now() - createdAt.get(server.uid()));
            }
        });
    }

    long millis() {
        return longestWait;
    }
}
