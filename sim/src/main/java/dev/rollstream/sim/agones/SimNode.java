package dev.rollstream.sim.agones;

/** A node. */
public record SimNode(String name, String uid, long version, boolean ready, boolean cordoned) implements Stored {
    public static SimNode named(String name) {
        return new SimNode(name, "", 0, true, false);
    }

    public SimNode stamped(String uid, long version) {
        return new SimNode(name, uid, version, ready, cordoned);
    }
}
