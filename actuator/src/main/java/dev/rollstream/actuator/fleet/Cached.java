package dev.rollstream.actuator.fleet;

/** One version of a Kubernetes object, reduced to what the checks need. */
public sealed interface Cached permits CachedRollout, CachedSet, CachedServer {
    String uid();

    /** metadata.resourceVersion. */
    long version();
}
