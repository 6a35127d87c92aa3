package dev.rollstream.sim.disorder;

import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.Stored;
import java.util.List;

/** One version of the FleetRollout resource. Its status is null until one is written. */
record SimRollout(
        String uid,
        long version,
        long generation,
        Manifest spec,
        boolean claimed,
        boolean deleting,
        RolloutState status,
        List<Condition> conditions)
        implements Stored {
    static final RolloutKey KEY = RolloutKey.fleet("default", "games", "game");

    @Override
    public String name() {
        return KEY.name();
    }

    SimRollout at(long next) {
        return new SimRollout(uid, next, generation, spec, claimed, deleting, status, conditions);
    }

    SimRollout withSpec(Manifest next) {
        return new SimRollout(uid, version, generation + 1, next, claimed, deleting, status, conditions);
    }

    SimRollout withFinalizer(boolean present) {
        return new SimRollout(uid, version, generation, spec, present, deleting, status, conditions);
    }

    SimRollout withStatus(RolloutState next, List<Condition> nextConditions) {
        return new SimRollout(uid, version, generation, spec, claimed, deleting, next, nextConditions);
    }

    /** Kubernetes counts a deletion timestamp as a new generation. */
    SimRollout deleted() {
        return new SimRollout(uid, version, generation + 1, spec, claimed, true, status, conditions);
    }
}
