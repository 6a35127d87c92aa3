package dev.rollstream.core.fleet.plan;

/**
 * How many idle servers the target and the old revisions should have now. This is the rollout arithmetic, and the
 * {@link Planner} only turns it into actions. It is worked out afresh after every change, so there are no rounds.
 *
 * <p>The <i>target</i> is the revision that is being released, and every other revision is <i>old</i>. The
 * <i>stable</i> revision is the one to fall back on. A server is <i>idle</i> if it is booting or Ready.
 *
 * <pre>
 * spare    = desired - held                   held servers are Allocated or Reserved, and are never removed
 * floor    = spare - maxUnavailable           see {@link Budget} and {@link Floors}
 * ceiling  = desired + maxSurge
 *
 * covered  = the target's Ready servers + its replacements for servers that players took - its recent crashes
 * oldIdle  = floor - covered
 * newIdle  = ceiling - held - old idle servers        but at least what the target has, and at most spare
 * </pre>
 *
 * <p>That is {@link ReplaceMode}, which does most of a release. {@code newIdle} counts the old servers that still exist,
 * and not {@code oldIdle}, so the target grows only as they go. A release begins in {@link TrialMode}, where
 * old revisions keep all of spare and the target gets only the surge.
 *
 * <p>With 30 desired, 10 held and budgets of 25%, spare is 20, the floor is 15 and the ceiling is 35:
 *
 * <pre>
 * new Ready   old idle   mode      oldIdle   newIdle
 *     0          20      TRIAL        20        5     a release that never starts costs no Ready server
 *     5          20      REPLACE      10        5     10 old servers are retired
 *     5          10      REPLACE      10       15     and 10 more start in their places
 *    15          10      REPLACE       0       15
 *    15           0      REPLACE       0       20
 * </pre>
 *
 * @param newIdle the Ready or booting servers that the target should have
 * @param oldIdle what all old revisions together keep, or are brought back up to
 * @param leftToPlayers old Ready servers kept beyond that, because players will take them before a new one could boot
 * @param mustLeaveReady the Ready servers that any retirement must leave
 * @param why the figures behind {@code oldIdle}
 */
public record IdleGoal(Mode mode, int newIdle, int oldIdle, int leftToPlayers, int mustLeaveReady, String why) {
    public enum Mode {
        /** No server of the target has yet been up for minReadySeconds. See {@link TrialMode}. */
        TRIAL,
        /** Old idle servers go as new ones cover for them. See {@link ReplaceMode}. */
        REPLACE,
        /**
         * As REPLACE, but the target is failing or waits for nodes, so the stable revision starts servers for the rest
         * of the floor. {@link ReplaceMode} chooses this mode too.
         */
        BACKFILL,
        /** A canary step or a pause limits the target to a share. See {@link HoldMode}. */
        HOLD,
        /** All old idle servers go before a new one starts. See {@link RecreateMode}. */
        RECREATE
    }

    public static IdleGoal of(Situation situation) {
        TargetShare share = situation.share();
        if (share != null) {
            return new HoldMode(situation, share).goal();
        } else if (situation.isRecreate() && situation.isAccepted()) {
            return new RecreateMode(situation).goal();
        }
        return situation.progress().proven() && !situation.isRecreate()
                ? new ReplaceMode(situation).goal()
                : new TrialMode(situation).goal();
    }

    /** Whether the stable revision replaces the servers that players take from it. */
    public boolean stableServes() {
        return mode == Mode.TRIAL || mode == Mode.HOLD || mode == Mode.BACKFILL;
    }
}
