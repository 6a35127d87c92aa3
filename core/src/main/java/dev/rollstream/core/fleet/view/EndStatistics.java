package dev.rollstream.core.fleet.view;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** How a revision's servers have started and ended, and what it takes to tell their crashes from their other ends. */
@RecordBuilder
public record EndStatistics(
        Outcomes outcomes,
        RecentEnds recent,
        ScaleDown scaleDown,
        IdleTimeout idleTimeout,
        @Nullable LatestMatches latestMatches)
        implements EndStatisticsBuilder.With {
    public static final EndStatistics NONE =
            new EndStatistics(Outcomes.NONE, RecentEnds.NONE, ScaleDown.NONE, IdleTimeout.NONE, null);

    EndStatistics noting(Server before, Server after) {
        return withOutcomes(outcomes.noting(before, after));
    }

    EndStatistics plus(End end, ServerEnd.Use use, long at) {
        Ends one = Ends.of(end, use == ServerEnd.Use.IN_A_MATCH);
        return new EndStatistics(
                outcomes.plus(one, use == ServerEnd.Use.BOOTING),
                recent.plus(one),
                scaleDown,
                idleTimeout,
                one.matches() == 0 ? latestMatches : LatestMatches.adding(latestMatches, one.played() == 0, at));
    }

    /** Takes in what only the resource's status remembers. */
    EndStatistics recalling(Ends recorded) {
        return withRecent(recent.plus(recorded));
    }
}
