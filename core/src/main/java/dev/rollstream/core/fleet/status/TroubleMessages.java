package dev.rollstream.core.fleet.status;

import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.view.ClosedJoins;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.Moments;
import dev.rollstream.core.rollout.Explanation;
import dev.rollstream.core.rollout.Plural;
import dev.rollstream.core.rollout.RolloutPhase;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Adds a fleet's {@link Troubles} to what is said of it, and keeps it Stalled for as long as its stable revision crashes. */
public record TroubleMessages(Troubles troubles, FleetView view, Situation situation, boolean wasStalled) {
    private static final long RECURS_WITHIN_MILLIS = 300_000;

    /** The other phases say more than Stalled would. */
    private static final Set<RolloutPhase> UNTROUBLED =
            Set.of(RolloutPhase.PROGRESSING, RolloutPhase.DRAINING, RolloutPhase.COMPLETE);

    public Explanation adding(Explanation release) {
        Troubles.Crashing crashing = troubles.crashing();
        ClosedJoins joins = troubles.closedJoins();
        boolean mayStall =
                UNTROUBLED.contains(release.phase()) && situation.progress().targetIsStable();
        boolean loops = mayStall && wasStalled && isBetweenCrashes();
        List<String> parts = new ArrayList<>();
        if (crashing != null) {
            parts.add(crashing.crashedMatches() + " of the last " + Plural.matches(crashing.matches()) + " on "
                    + crashing.revision() + " crashed");
        }
        parts.add(loops ? ServerMessages.trouble(situation.target()) : release.message());
        if (joins != null) {
            parts.add(
                    "closed servers still gain players, so they may never empty: allocations must select on rollstream.dev/accepting=true");
        }
        return new Explanation(
                loops || (mayStall && crashing != null) ? RolloutPhase.STALLED : release.phase(),
                String.join("; ", parts));
    }

    /** A crash loop fills the buffer again at each turn, and that is no recovery. */
    private boolean isBetweenCrashes() {
        RevisionServers target = situation.target();
        Moments crashes = view.revision(target.revision()).history().crashed();
        return target.health().crashed() > 0
                && crashes.estimateAfter(crashes.last() - RECURS_WITHIN_MILLIS)
                        > crashes.estimateAfter(crashes.last()
                                - Math.max(1, target.health().limits().bootMillis()));
    }
}
