package dev.rollstream.sim.agones;

/** One version of an object. The store gives it its uid and version. */
public interface Stored {
    String name();

    String uid();

    long version();
}
