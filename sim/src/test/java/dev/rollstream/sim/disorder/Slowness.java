package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.sim.agones.SimServer;
import java.util.HashMap;
import java.util.Map;

/**
 * How much longer than a boot "one boot time" can seem to a fleet whose nodes come and go. It runs from a server's
 * creation, so it includes the wait for a node. And what ingest finds after an outage is dated when it finds it.
 */
final class Slowness {
    private record Move(long at, long version) {}

    private final Map<String, Long> createdAt = new HashMap<>();
    private final Map<String, Move> unreported = new HashMap<>();
    private long longestWait;
    private long latestNews;

    Slowness(Surroundings world, Kafka kafka) {
        world.cluster().servers().listen(change -> {
            SimServer server = change.latest();
            if (change.before() == null) {
                createdAt.put(server.uid(), world.now());
            } else if (change.before().node() == null && server.node() != null) {
                longestWait = Math.max(longestWait, world.now() - createdAt.get(server.uid()));
            } else if (change.before().stage() != server.stage()
                    && server.stage().live()) {
                unreported.putIfAbsent(server.uid(), new Move(world.now(), change.version()));
            }
        });
        kafka.events.get(ObjectKind.SERVER).read(event -> {
            ObjectVersion object = event.value().getObject();
            Move move = object == null ? null : unreported.get(object.getUid());
            if (move != null && object.getVersion() >= move.version()) {
                unreported.remove(object.getUid());
                latestNews = Math.max(latestNews, event.value().getAt().toEpochMilli() - move.at());
            }
        });
    }

    long millis() {
        return longestWait + latestNews;
    }
}
