package dev.rollstream.core.fleet.release;

import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.view.Moments;
import dev.rollstream.core.fleet.view.Outcomes;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Revision;
import dev.rollstream.core.rollout.Times;

/**
 * Keeps a target's deadline: for too long none of its servers gets Ready.
 *
 * <p>Progress is a new high in the servers that have come up and not failed, so a crash loop makes none. The deadline
 * counts only the time in which the target had servers that should have been getting Ready.
 *
 * @param before the target's outcomes when its rollout began
 * @param waitedMillis the time counted since the last progress, up to {@code waitingSince}
 * @param waitingSince the last decision, if the time since then counts, or else 0
 */
public record ProgressDeadline(Outcomes before, long mostSurvivors, long waitedMillis, long waitingSince) {
    static ProgressDeadline from(Outcomes before) {
        return new ProgressDeadline(before, 0, 0, 0);
    }

    /** Whether servers of the target are awaited that nothing but its own template should keep from getting Ready. */
    static boolean isWaiting(Situation situation, boolean serversGetReady, boolean templateRefused) {
        RevisionServers target = situation.target();
        // Servers that reserved themselves while no one watched pass for held, and may fill all the places of a trial.
        boolean onlyReserved = !situation.progress().proven() && target.inSet().reserved() > 0 && serversGetReady;
        // A straggler says nothing against a build that serves the fleet well.
        boolean serving = situation.progress().aloneSince() != 0;
        return templateRefused
                || ((target.idleOrOrdered() > target.all().ready() || onlyReserved)
                        && !serving
                        && !waitsForRoom(situation));
    }

    /** {@code clock} is the time up to which the wait that was running is known to have lasted. */
    ProgressDeadline observing(Situation situation, Outcomes outcomes, boolean waiting, long clock, long now) {
        Outcomes since = outcomes.since(before);
        Outcomes baseline = waitsForRoom(situation)
                ? new Outcomes(before.started(), outcomes.refused(), before.allocated(), before.ends())
                : before;
        long survivors = since.started() - since.ends().crashed();
        if (survivors > mostSurvivors) {
            return new ProgressDeadline(baseline, survivors, 0, waiting ? now : 0);
        }
        return new ProgressDeadline(baseline, mostSurvivors, waitedUpTo(clock), waiting ? now : 0);
    }

    /**
     * A server that has taken the place of one that was scaled away may have to fetch the images anew, on another node. So
     * while that goes on and nothing fails, the oldest booting server gets the whole span, and the release at most two.
     */
    boolean hasPassed(ReleaseSpec rules, Revision target, RevisionServers.Health health, long seenUpTo) {
        long span = 1000L * rules.progressDeadlineSeconds();
        boolean fetches = health.fetching() > 0
                || seenUpTo < target.fetches().lastSlowAt() + health.limits().bootLimitMillis();
        Moments booting = target.history().unready();
        boolean hasTimeLeft =
                fetches && !health.failedLately() && booting.last() != 0 && booting.countUpTo(seenUpTo - span) == 0;
        return seenUpTo - (hasTimeLeft ? span : 0) >= deadline(rules);
    }

    /** When the deadline passes, if the wait goes on. */
    long deadline(ReleaseSpec rules) {
        return waitingSince == 0 ? Times.NEVER : waitingSince + 1000L * rules.progressDeadlineSeconds() - waitedMillis;
    }

    /**
     * The moment is before the last look when the view has turned out to be stale. That time is given back. After a long
     * gap the orchestrator was down, and servers may have come and gone unseen.
     */
    private long waitedUpTo(long moment) {
        long gap = moment - waitingSince;
        return waitingSince == 0 || gap > ViewClock.LONGEST_GAP_MILLIS ? waitedMillis : Math.max(0, waitedMillis + gap);
    }

    /** A template that is known to fit is not at fault for a full cluster. None is while matches fill it, or nodes may come. */
    private static boolean waitsForRoom(Situation situation) {
        RevisionServers target = situation.target();
        // Recreate has no stable set to show whether the places that it freed are still there.
        boolean freedRoom = situation.isRecreate()
                && situation
                                .census()
                                .sum(servers ->
                                        servers.pods().placed() + servers.pods().terminating())
                        < situation.progress().start().room();
        boolean onlyMatchesAreLeft =
                situation.held() > 0 && situation.census().sumOfOld(RevisionServers::safeReady) == 0 && !freedRoom;
        return target.lacksRoom()
                && target.overdue() == 0
                && (situation.progress().proven() || onlyMatchesAreLeft || situation.awaitsNodes());
    }
}
