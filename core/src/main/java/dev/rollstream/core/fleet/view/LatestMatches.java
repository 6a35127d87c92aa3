package dev.rollstream.core.fleet.view;

import org.jspecify.annotations.Nullable;

/**
 * A revision's latest matches, in two halves, and whether so many of them crash that someone must act. A half has at
 * least ten matches and half a minute, so that chance alone alarms neither a quiet fleet nor a busy one.
 *
 * <p>That begins at 3 of 3, 5 of 10, or a quarter of very many, and lasts until no more than a tenth crash.
 *
 * @param crashingSince 0 unless it has begun
 */
public record LatestMatches(
        long earlierMatches,
        long earlierCrashed,
        long laterMatches,
        long laterCrashed,
        long laterSince,
        long lastCrashAt,
        long crashingSince) {
    private static final int FEWEST_PER_HALF = 10;
    private static final long SHORTEST_HALF_MILLIS = 30_000;

    /** With no players, no played match would ever end the alarm. */
    private static final long QUIET_MILLIS = 900_000;

    static LatestMatches adding(@Nullable LatestMatches before, boolean crashed, long at) {
        return (before == null ? new LatestMatches(0, 0, 0, 0, at, 0, 0) : before.withRoomAt(at)).plus(crashed, at);
    }

    public long matches() {
        return earlierMatches + laterMatches;
    }

    public long crashed() {
        return earlierCrashed + laterCrashed;
    }

    /** When the alarm ends unless another match crashes, or 0 if there is none. */
    public long crashingUntil() {
        return crashingSince == 0 ? 0 : lastCrashAt + QUIET_MILLIS;
    }

    public boolean areCrashingAt(long now) {
        return now < crashingUntil();
    }

    private LatestMatches withRoomAt(long at) {
        return laterMatches >= FEWEST_PER_HALF && at >= laterSince + SHORTEST_HALF_MILLIS
                ? new LatestMatches(laterMatches, laterCrashed, 0, 0, at, lastCrashAt, crashingSince)
                : this;
    }

    private LatestMatches plus(boolean isCrash, long at) {
        int more = isCrash ? 1 : 0;
        long matches = matches() + 1;
        long crashed = crashed() + more;
        boolean goesOn = areCrashingAt(at) && 10 * crashed > matches;
        boolean begins = isCrash && 4 * crashed >= matches + 9;
        return new LatestMatches(
                earlierMatches,
                earlierCrashed,
                laterMatches + 1,
                laterCrashed + more,
                laterSince,
                isCrash ? Math.max(lastCrashAt, at) : lastCrashAt,
                goesOn ? crashingSince : begins ? at : 0);
    }
}
