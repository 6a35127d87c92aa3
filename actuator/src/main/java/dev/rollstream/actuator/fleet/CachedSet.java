package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.SetState;

/** A GameServerSet with rollstream's labels. */
public record CachedSet(String uid, String name, long version, SetState state) implements Cached {
    boolean isOpen() {
        return !state.getClosing();
    }

    int replicas() {
        return state.getReplicas();
    }
}
