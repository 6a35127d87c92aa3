package dev.rollstream.core.fleet.view;

import org.jspecify.annotations.Nullable;

/** The allocations that have gone to servers that were closed to players, with no long gap between them. */
public record ClosedJoins(long count, String lastServer, long lastAt) {
    private static final long LONGEST_GAP_MILLIS = 300_000;

    static ClosedJoins adding(@Nullable ClosedJoins before, String server, long at) {
        return new ClosedJoins(before == null || at >= before.lastsUntil() ? 1 : before.count + 1, server, at);
    }

    public long lastsUntil() {
        return lastAt + LONGEST_GAP_MILLIS;
    }
}
