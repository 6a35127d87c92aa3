package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.view.Ends;
import dev.rollstream.core.fleet.view.Evidence.Comparison;
import java.util.stream.DoubleStream;

/**
 * A sequential test of whether the target crashes more of its matches than the stable revision does.
 *
 * <p>It is a mixture likelihood ratio. One hypothesis is that both have the same crash rate, of which the stable
 * revision's record gives a Beta distribution. The other is that the odds of a crash are 5, 8, 12 or 64 times as high.
 * A sound build reaches a ratio of 30 at most once in 30 releases, however often it is looked at, and in practice about
 * once in 200.
 *
 * <pre>
 * stable: crashed of ended    the target is worse at
 *          0 of 120           3 crashes in 25 matches
 *          5 of 500           4 in 50, or 8 in 150
 *        100 of 500          13 in 25
 * </pre>
 *
 * <p>Crashes end sooner than sound matches do: 10 minutes into a release, every 20-minute match that has ended has
 * crashed. So a match that is still running counts as sound toward a rejection, and not at all toward an acceptance.
 * So does a lost server. Where a backend ends each match by deleting its server, only crashes would be on record otherwise.
 */
record CrashComparison(Ends stable) {
    private static final double WORSE_AT = 30;
    private static final double SUSPECT_AT = 3;
    private static final double ACCEPTED_AT = 0.01;
    private static final int FEWEST_CRASHES_TO_REJECT = 3;

    /** A shorter record is filled up with matches that crash at the assumed rate. No target is accepted on fewer. */
    private static final int SHORTEST_RECORD = 50;

    private static final int MOST_MATCHES_BY_A_SHORT_RECORD = 300;

    private static final double ASSUMED_RATE = 0.02;
    private static final double HALF_LOG_TWO_PI = 0.5 * StrictMath.log(2 * Math.PI);

    /** Odds are multiplied from at least this rate, or a flawless record would take thousands of matches to equal. */
    private static final double LOWEST_BASE_RATE = 0.01;

    /** {@code running} matches and {@code ready} servers of the target have not ended yet. */
    Comparison of(Ends target, int running, int ready) {
        long crashes = target.crashedMatches();
        long sound = target.played() + target.lost();
        long idleCrashes = target.crashed() - crashes;
        // At peak time few servers wait long enough to crash unused, and one that exits with 0 in a match has played
        // it.
        double idleRatio = target.matches() == 0 || idleCrashes <= 1
                ? 0
                : ratio(
                        idleCrashes,
                        sound + crashes + running + ready,
                        stable.crashed() - stable.crashedMatches(),
                        stableMatches());
        if ((crashes >= FEWEST_CRASHES_TO_REJECT && matchRatio(crashes, sound + running) >= WORSE_AT)
                || (idleCrashes >= FEWEST_CRASHES_TO_REJECT && idleRatio >= WORSE_AT)) {
            return Comparison.WORSE;
        }
        if ((crashes > 0 && matchRatio(crashes, sound) >= SUSPECT_AT) || idleRatio >= SUSPECT_AT) {
            return Comparison.SUSPECT;
        }
        // Until as many have ended as are running, only the short matches have been seen to their end.
        return target.matches() >= Math.max(SHORTEST_RECORD, running)
                        && matchRatio(crashes, target.played()) <= ACCEPTED_AT
                ? Comparison.ACCEPTED
                : Comparison.UNDECIDED;
    }

    /** The most crashes that the stable revision would likely have had in as many matches. */
    long usualCrashesIn(long matches) {
        double rate = stable.crashedMatches() / (double) Math.max(SHORTEST_RECORD, stableMatches());
        return Math.round(matches * rate + 2 * StrictMath.sqrt(matches * rate * (1 - rate)));
    }

    private long stableMatches() {
        return stable.matches() + stable.lost();
    }

    private double matchRatio(long crashes, long sound) {
        return ratio(crashes, sound, stable.crashedMatches(), stable.played() + stable.lost());
    }

    private static double ratio(long allCrashes, long allSound, long stableCrashes, long stableSound) {
        long record = stableCrashes + stableSound;
        // With far more matches than the record has, a rate between two of the alternatives would fit neither.
        double scale = Math.min(
                1, Math.max(MOST_MATCHES_BY_A_SHORT_RECORD, 2.0 * record) / Math.max(1, allCrashes + allSound));
        double crashes = allCrashes * scale;
        double sound = allSound * scale;
        long assumed = Math.max(0, SHORTEST_RECORD - record);
        double alpha = stableCrashes + assumed * ASSUMED_RATE + 0.5;
        double beta = stableSound + assumed * (1 - ASSUMED_RATE) + 0.5;
        double logIfSame = logBeta(alpha + crashes, beta + sound) - logBeta(alpha, beta);
        double base = Math.max(LOWEST_BASE_RATE, alpha / (alpha + beta));
        return DoubleStream.of(5, 8, 12, 64)
                        .map(times -> times * base / (1 - base + times * base))
                        .map(rate -> StrictMath.exp(
                                crashes * StrictMath.log(rate) + sound * StrictMath.log1p(-rate) - logIfSame))
                        .reduce(0, Double::sum)
                / 4;
    }

    private static double logBeta(double a, double b) {
        return logGamma(a) + logGamma(b) - logGamma(a + b);
    }

    /** Stirling's series, which is good to seven places from 7 up. */
    private static double logGamma(double x) {
        if (x < 7) {
            return logGamma(x + 1) - StrictMath.log(x);
        }
        return (x - 0.5) * StrictMath.log(x) - x + HALF_LOG_TWO_PI + 1 / (12 * x) - 1 / (360 * x * x * x);
    }
}
