package dev.rollstream.sim.agones;

import dev.rollstream.schemas.avro.Notice;
import org.jspecify.annotations.Nullable;

/**
 * A GameServer.
 *
 * @param setUid its owner; null for an orphan
 * @param state its status.state, which is never DELETING: see {@link #stage()}
 * @param finalizer whether it carries Agones' finalizer
 */
public record SimServer(
        String name,
        String uid,
        long version,
        Template template,
        @Nullable String setUid,
        SimStage state,
        @Nullable String node,
        @Nullable Long deletedAt,
        boolean finalizer,
        Overflow overflow,
        Drain drain,
        @Nullable Notice notice,
        Seats seats,
        long createdAt)
        implements Stored {

    /** Who gave it the allocationOverflow labels and annotations. */
    public enum Overflow {
        NONE,
        BY_AGONES,
        BY_ROLLSTREAM
    }

    /**
     * The marks of a drain.
     *
     * @param displacedBy the key of the NodeRollout that drains its node, or empty
     * @param refusing whether it is labelled as not accepting players
     * @param notifiedBy the key of the NodeRollout that gave it its notice, or empty
     */
    public record Drain(String displacedBy, boolean refusing, String notifiedBy) {
        public static final Drain NONE = new Drain("", false, "");
    }

    /** Its Counter of players. A server that has none has a capacity of 0. */
    public record Seats(int taken, int capacity) {
        public static final String COUNTER = "players";

        public int free() {
            return capacity - taken;
        }
    }

    static SimServer of(SimSet set, String name, int seats, long now) {
        return new SimServer(
                name,
                "",
                0,
                set.template(),
                set.uid(),
                SimStage.STARTING,
                null,
                null,
                true,
                Overflow.NONE,
                Drain.NONE,
                null,
                new Seats(0, seats),
                now);
    }

    public SimStage stage() {
        return deletedAt != null ? SimStage.DELETING : state;
    }

    public SimServer withState(SimStage state) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    SimServer scheduledOn(String node) {
        return new SimServer(
                name,
                uid,
                version,
                template,
                setUid,
                SimStage.SCHEDULED,
                node,
                deletedAt,
                finalizer,
                overflow,
                drain,
                notice,
                seats,
                createdAt);
    }

    public SimServer orphaned() {
        return new SimServer(
                name, uid, version, template, null, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer deleted(long at) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, at, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer withoutFinalizer() {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, false, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer withOverflow(Overflow overflow) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer withDrain(Drain drain) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer withNotice(@Nullable Notice notice) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }

    public SimServer withPlayers(int players) {
        return new SimServer(
                name,
                uid,
                version,
                template,
                setUid,
                state,
                node,
                deletedAt,
                finalizer,
                overflow,
                drain,
                notice,
                new Seats(Math.min(players, seats.capacity), seats.capacity),
                createdAt);
    }

    public SimServer stamped(String uid, long version) {
        return new SimServer(
                name, uid, version, template, setUid, state, node, deletedAt, finalizer, overflow, drain, notice, seats,
                createdAt);
    }
}
