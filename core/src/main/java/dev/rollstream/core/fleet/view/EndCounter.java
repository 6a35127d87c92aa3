package dev.rollstream.core.fleet.view;

import dev.rollstream.core.rollout.Fact;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Pairs the end of each server with that of its pod, and counts it once, as soon as its {@link End} is known. */
public final class EndCounter {
    /** A game with a shorter timeout than this soon shows it on the stable revision. */
    private static final long TOO_SOON_FOR_A_TIMEOUT_MILLIS = 120_000;

    private final String name;
    private final long at;
    private final boolean seen;
    private final @Nullable String stable;

    /**
     * For one change of one object.
     *
     * @param seen whether it was watched on a fresh view
     */
    public EndCounter(String name, long at, boolean seen, @Nullable String stable) {
        this.name = name;
        this.at = at;
        this.seen = seen;
        this.stable = stable;
    }

    /** {@code view} has the change in it already. */
    public FleetView noting(FleetView view, @Nullable Fact before, @Nullable Fact after) {
        if (before instanceof Server was && was.isLive()) {
            Server is = (Server) after;
            return is != null && is.isLive() ? livesOn(view, was, is) : ends(view, was, is);
        }
        if (before instanceof Pod was && after instanceof Pod is && was.end() != null && was.end() != is.end()) {
            return corrected(view, is);
        }
        PodEnd.Cause cause =
                before instanceof Pod || after instanceof Pod ? firstSign((Pod) before, (Pod) after) : null;
        return cause == null
                ? view
                : podEnds(view, PodEnd.of(name, at, cause, (Pod) Objects.requireNonNullElse(after, before)));
    }

    private FleetView livesOn(FleetView view, Server was, Server is) {
        if (seen && was.use() == ServerEnd.Use.IN_A_MATCH && is.matchOver()) {
            return view.withStatistics(was.revision(), statistics -> statistics.plus(End.PLAYED, was.use(), at));
        } else if (seen && is.wasJoinedWhileClosed(was)) {
            return view.withClosedJoins(ClosedJoins.adding(view.closedJoins(), name, at));
        }
        return seen && was.use() == ServerEnd.Use.READY && is.stage().isHeld()
                ? view.withStatistics(
                        was.revision(),
                        statistics -> statistics.withIdleTimeout(
                                statistics.idleTimeout().notingWait(at - was.since())))
                : view;
    }

    private FleetView ends(FleetView view, Server was, @Nullable Server is) {
        if (is != null && is.refused()) {
            return view.with(view.revision(was.revision()).notingFailure(was.use(), at));
        }
        Revision revision = view.revision(was.revision());
        EndStatistics statistics = revision.statistics();
        ServerStage stage = is == null ? ServerStage.FINALIZED : is.stage();
        boolean shed = stage == ServerStage.SHUTDOWN
                && !was.stage().isHeld()
                && statistics.scaleDown().explains(at);
        var end = new ServerEnd(
                name,
                was.revision(),
                at,
                // A Reserved server may have been promised to players, who are then done with it.
                was.stage() == ServerStage.RESERVED && stage == ServerStage.SHUTDOWN ? ServerEnd.Use.USED : was.use(),
                stage,
                at - was.since(),
                seen && is != null,
                shed || mayHaveHung(view, was) || isUnwanted(view, Objects.requireNonNullElse(is, was)));
        PodEnd pod = view.unpaired().pod(name).orElse(null);
        End known = End.of(end, pod);
        if (shed && known != End.QUIT) {
            revision = revision.withStatistics(
                    statistics.withScaleDown(statistics.scaleDown().lessOne()));
        }
        if (stage == ServerStage.FAILED && (known == null || known == End.UNKNOWN || known == End.CRASHED)) {
            // No verdict rests on this, but the buffer must not wait for proof before it stops trusting a build.
            revision = revision.notingFailure(end.use(), at);
        }
        FleetView next = view.with(revision)
                .withUnpaired(
                        pod == null
                                ? view.unpaired().with(end)
                                : view.unpaired().without(pod));
        return known == null ? next : count(next, end, pod, known);
    }

    private FleetView podEnds(FleetView view, PodEnd pod) {
        ServerEnd server = view.unpaired().server(name).orElse(null);
        if (server == null) {
            return view.withUnpaired(view.unpaired().with(pod));
        }
        FleetView next = view.withUnpaired(view.unpaired().without(server));
        boolean counted = End.of(server, null) != null;
        return counted ? next : count(next, server, pod, Objects.requireNonNull(End.of(server, pod)));
    }

    /** A game may be restarted before it has been Ready, and a kubelet may give the exit code before its reason. */
    private FleetView corrected(FleetView view, Pod pod) {
        PodEnd earlier = view.unpaired().pod(name).orElse(null);
        if (earlier != null && pod.end() == PodEnd.Cause.DISRUPTED) {
            return view.withUnpaired(view.unpaired().with(PodEnd.of(name, earlier.at(), PodEnd.Cause.DISRUPTED, pod)));
        }
        return earlier != null && pod.end() == null && !pod.terminating()
                ? view.withUnpaired(view.unpaired().without(earlier))
                : view;
    }

    private FleetView count(FleetView view, ServerEnd server, @Nullable PodEnd pod, End end) {
        Revision revision = view.revision(server.revision());
        EndStatistics statistics = revision.statistics();
        if (server.use() == ServerEnd.Use.READY && end == End.QUIT) {
            statistics = statistics.withIdleTimeout(statistics.idleTimeout().notingQuit(server.ageMillis()));
            if (stable != null && mayBeATimeout(view.revision(stable), server)) {
                return view.with(revision.withStatistics(statistics));
            }
        } else if (server.use() == ServerEnd.Use.READY && end == End.RETIRED) {
            statistics = statistics.withIdleTimeout(statistics.idleTimeout().notingWait(server.ageMillis()));
        }
        if (end == End.QUIT || (end == End.CRASHED && server.stage() != ServerStage.FAILED)) {
            revision = revision.notingFailure(server.use(), server.at());
        }
        FleetView counted = view.with(revision.withStatistics(statistics.plus(end, server.use(), server.at())));
        return Death.of(end, server, pod)
                .map(death -> counted.withDeaths(Deaths.adding(view.deaths(), end, death, server)))
                .orElse(counted);
    }

    /** The stable revision ends idle servers at about this age too, or none of its own has waited long enough to tell. */
    private static boolean mayBeATimeout(Revision stable, ServerEnd quit) {
        IdleTimeout timeout = stable.statistics().idleTimeout();
        long longer = quit.ageMillis() * 5 / 4;
        boolean outlived =
                timeout.longestWaitMillis() > longer || stable.history().ready().countUpTo(quit.at() - longer) > 0;
        return timeout.explains(quit.ageMillis()) || (quit.ageMillis() > TOO_SOON_FOR_A_TIMEOUT_MILLIS && !outlived);
    }

    /** rollstream replaces such a server, at the earliest after half of the deadline. */
    private boolean mayHaveHung(FleetView view, Server server) {
        FleetSpec spec = view.spec();
        return spec != null
                && server.stage().isUnready()
                && at - server.since() >= 1000L * spec.rules().progressDeadlineSeconds() / 2;
    }

    /** Whether rollstream retires such a server itself, or its set had one too many. */
    private static boolean isUnwanted(FleetView view, Server server) {
        Counts others = view.revision(server.revision())
                .servers()
                .getOrDefault(Objects.requireNonNullElse(server.setUid(), Revision.NO_SET), Counts.NONE);
        return server.displaced()
                || view.sets().stream()
                        .noneMatch(set ->
                                set.uid().equals(server.setUid()) && !set.closing() && others.live() < set.replicas());
    }

    private PodEnd.@Nullable Cause firstSign(@Nullable Pod before, @Nullable Pod after) {
        if (before != null && (before.end() != null || before.terminating())) {
            return null;
        } else if (after != null && after.end() != null) {
            return after.end();
        } else if (after != null && !after.terminating()) {
            return null;
        }
        // A pod that has a node terminates before it goes, unless its deletion is forced.
        return seen && before != null ? PodEnd.Cause.DELETED : PodEnd.Cause.UNSEEN;
    }
}
