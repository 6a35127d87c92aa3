package dev.rollstream.core.ledger;

/**
 * Sums up a set of objects by their names and versions, in any order. Ingest and the orchestrator of different releases
 * must agree on it, so it may never change.
 */
public record Digest(int count, long sum) {
    public static final Digest EMPTY = new Digest(0, 0);

    public Digest with(String name, long version) {
        return new Digest(count + 1, sum + mix(mix(version) + name.hashCode()));
    }

    /** SplitMix64's finalizer. Without it, one version too high would make up for another that is too low. */
    private static long mix(long value) {
        long bits = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
