package dev.rollstream.ingest.observation;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import java.util.Map;

/** Objects as a watch delivers them. A uid is also the name. */
public final class Sightings {
    private Sightings() {}

    public static RolloutKey key(String rollout) {
        return RolloutKey.fleet("c", "games", rollout);
    }

    public static Seen<Reduced> server(String uid, String rollout, long version, ServerPhase phase) {
        return new Seen<>(
                uid,
                "games",
                uid,
                rollout,
                version,
                Reduced.of(new ServerState("r", phase, null, false, false, false, true, Map.of(), false, null, 0L)));
    }

    static Seen<Reduced> pod(String uid, String rollout, long version, String node) {
        return new Seen<>(
                uid,
                "games",
                uid,
                rollout,
                version,
                Reduced.of(new PodState("r", true, false, false, null, false, null, null, null), node));
    }

    static Seen<Reduced> node(String uid, long version, boolean ready) {
        return new Seen<>(uid, "", uid, "", version, Reduced.of(new NodeState(ready)));
    }
}
