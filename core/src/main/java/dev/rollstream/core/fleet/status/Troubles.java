package dev.rollstream.core.fleet.status;

import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.view.ClosedJoins;
import dev.rollstream.core.fleet.view.Counts;
import dev.rollstream.core.fleet.view.FleetView;
import dev.rollstream.core.fleet.view.LatestMatches;
import dev.rollstream.core.rollout.Times;
import org.jspecify.annotations.Nullable;

/** What is wrong beside the counts. Each is null unless it is so now. */
public record Troubles(
        @Nullable Crashing crashing,
        @Nullable ClosedJoins closedJoins,
        @Nullable String templateRefusal,
        @Nullable String specProblem) {
    public static final Troubles NONE = new Troubles(null, null, null, null);

    /** The revision that serves players crashes many of its latest matches. */
    public record Crashing(String revision, long crashedMatches, long matches, long since) {}

    /** {@code templateRefusal} is what Agones or Kubernetes has against a set of the target. */
    public static Troubles of(FleetView view, Situation situation, @Nullable String templateRefusal, long now) {
        String serving = serving(situation);
        LatestMatches latest = view.revision(serving).statistics().latestMatches();
        ClosedJoins joins = view.closedJoins();
        Counts all = situation.census().whole().all();
        return new Troubles(
                latest != null && latest.areCrashingAt(now)
                        ? new Crashing(serving, latest.crashed(), latest.matches(), latest.crashingSince())
                        : null,
                joins != null && now < joins.lastsUntil() && all.held() > all.acceptingHeld() ? joins : null,
                templateRefusal,
                situation.spec().editProblem());
    }

    /** When time alone will end one of them. */
    public long endsAt(FleetView view) {
        LatestMatches latest = crashing == null
                ? null
                : view.revision(crashing.revision).statistics().latestMatches();
        return Math.min(
                latest == null ? Times.NEVER : latest.crashingUntil(),
                closedJoins == null ? Times.NEVER : closedJoins.lastsUntil());
    }

    /** A canary that crashes is its release's to turn back. */
    private static String serving(Situation situation) {
        return situation
                .oldStable()
                .filter(stable -> stable.open() != null || stable.all().idle() > 0)
                .orElse(situation.target())
                .revision();
    }
}
