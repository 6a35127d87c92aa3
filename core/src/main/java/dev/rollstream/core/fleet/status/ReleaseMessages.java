package dev.rollstream.core.fleet.status;

import dev.rollstream.core.fleet.census.RevisionServers;
import dev.rollstream.core.fleet.plan.Situation;
import dev.rollstream.core.fleet.release.ReleaseEvaluation;
import dev.rollstream.core.fleet.view.Allocations;
import dev.rollstream.core.fleet.view.PrePullReport;
import dev.rollstream.core.fleet.view.ReleaseReport;
import dev.rollstream.core.fleet.view.ReleaseSpec;
import dev.rollstream.core.fleet.view.Rollback;
import dev.rollstream.core.fleet.view.WaveReport;
import dev.rollstream.core.rollout.Explanation;
import dev.rollstream.core.rollout.Plural;
import dev.rollstream.core.rollout.RolloutPhase;

/** Puts a rollback, a pause, a step or a bake before what the {@link ServerMessages} says of the servers. */
public final class ReleaseMessages {
    /** With fewer matches due to the target, chance explains any share. */
    private static final int FEWEST_DUE_TO_EXPLAIN = 2;

    private static final String NO_SHARED_MATCHES = "the protocols differ and no match could go to either revision";

    private ReleaseMessages() {}

    public static Explanation of(ReleaseEvaluation evaluation, Explanation servers) {
        Explanation explanation = sized(
                evaluation, KeptMessages.adding(withPrePull(evaluation, release(evaluation, servers)), evaluation));
        String editProblem = evaluation.situation().spec().editProblem();
        return editProblem == null
                ? explanation
                : new Explanation(
                        RolloutPhase.STALLED,
                        "the spec cannot be used, so the last usable one stays in force: " + editProblem + "; "
                                + explanation.message());
    }

    /** A refusal is told for as long as the revision is the target, since the next release would meet it too. */
    private static Explanation withPrePull(ReleaseEvaluation evaluation, Explanation release) {
        PrePullReport fetch = evaluation.report().prePull();
        if (fetch == null || !(fetch.holdsTheRelease() || fetch.phase() == PrePullReport.Phase.REFUSED)) {
            return release;
        }
        String news =
                fetch.holdsTheRelease() ? fetching(fetch) : "the images were not fetched first: " + fetch.detail();
        return new Explanation(release.phase(), release.message() + "; " + news);
    }

    private static String fetching(PrePullReport fetch) {
        if (fetch.nodes() == 0) {
            return "counting the nodes that are to fetch its images";
        }
        return fetch.fetched() + " of " + Plural.count(fetch.nodes(), "node") + " have fetched its images"
                + (fetch.failing() == 0 ? "" : ", and " + fetch.failing() + " failed: " + fetch.detail());
    }

    private static Explanation sized(ReleaseEvaluation evaluation, Explanation release) {
        if (evaluation.situation().spec().sizing().isUnset()) {
            return new Explanation(
                    release.phase(),
                    release.message() + "; it keeps its size until it is given new replicas or an autoscaler");
        }
        Explanation explanation = release;
        String passedOver = evaluation.situation().demand().passedOver();
        if (passedOver != null) {
            explanation = new Explanation(
                    explanation.phase(),
                    explanation.message() + "; the autoscaler's Chain goes on, since " + passedOver);
        }
        String problem = evaluation.situation().demand().problem();
        // A new fleet whose autoscaler has never answered has no servers, and must not pass for one that is done.
        boolean unsized = evaluation.situation().desired() == 0 && explanation.phase() == RolloutPhase.COMPLETE;
        return problem == null
                ? explanation
                : new Explanation(
                        unsized ? RolloutPhase.PROGRESSING : explanation.phase(),
                        explanation.message() + "; the autoscaler keeps its last count: " + problem);
    }

    private static Explanation release(ReleaseEvaluation evaluation, Explanation servers) {
        Situation situation = evaluation.situation();
        ReleaseReport report = evaluation.report();
        Rollback rollback = report.rollback();
        String stable = situation.progress().stable();
        WaveReport wave = report.wave();
        boolean paused = evaluation.release().inForce().isPaused(situation.spec());
        String by = report.pausedBy() == null ? "spec.paused" : report.pausedBy();
        if (rollback != null) {
            return new Explanation(RolloutPhase.ROLLED_BACK, rollback.message() + "; " + servers.message());
        } else if (wave != null && wave.waiting()) {
            return WaveMessages.waiting(wave, situation, paused ? by : "", servers);
        } else if (evaluation.rollbackReason() != null) {
            String obstacle =
                    stable == null ? "no revision is stable yet" : "servers of " + stable + " are failing too";
            return new Explanation(
                    RolloutPhase.STALLED, evaluation.rollbackReason() + "; it is not rolled back, since " + obstacle);
        } else if (paused) {
            return new Explanation(
                    RolloutPhase.PAUSED,
                    "paused by " + by + "; " + (situation.share() == null ? servers.message() : shares(situation)));
        } else if (report.awaitsImages()) {
            return servers.phase() == RolloutPhase.STALLED
                    ? servers
                    : new Explanation(
                            RolloutPhase.PROGRESSING,
                            "no server of " + situation.target().revision() + " starts yet");
        } else if (report.step() < report.steps().size()) {
            return step(evaluation, servers);
        }
        if (report.awaitingChecks()) {
            return held("on trial: ", evaluation, servers);
        }
        if (evaluation.heldByCrashes()) {
            return new Explanation(
                    servers.phase(), servers.message() + "; " + stable + " stays stable until fewer matches crash");
        }
        if (report.probationEndsAt() != 0 && evaluation.awaited().isEmpty()) {
            return new Explanation(
                    servers.phase(),
                    servers.message() + "; " + stable
                            + (report.protocolsDiffer()
                                    ? " stays stable through the probation: " + NO_SHARED_MATCHES
                                            + ", so none is compared"
                                    : " stays stable until enough matches have been played to judge by"));
        }
        boolean baking = report.bakingSince() != 0 && !evaluation.awaited().isEmpty();
        return baking
                ? new Explanation(
                        servers.phase(), servers.message() + "; " + stable + " stays stable, " + waits(evaluation))
                : servers;
    }

    private static Explanation step(ReleaseEvaluation evaluation, Explanation servers) {
        ReleaseReport report = evaluation.report();
        String step = "step " + (report.step() + 1) + " of " + report.steps().size() + " ("
                + report.steps().get(report.step()).percent() + "%): ";
        return held(step, evaluation, servers);
    }

    private static Explanation held(String step, ReleaseEvaluation evaluation, Explanation servers) {
        return evaluation.awaited().isEmpty() || servers.phase() == RolloutPhase.STALLED
                ? new Explanation(servers.phase(), step + servers.message())
                : new Explanation(
                        RolloutPhase.PAUSED,
                        step + waits(evaluation) + "; " + shares(evaluation.situation()) + matchShare(evaluation));
    }

    /** The share of the matches that the target has really had, and why, if that is far from its step's. */
    private static String matchShare(ReleaseEvaluation evaluation) {
        ReleaseReport report = evaluation.report();
        Allocations taken = report.stepAllocations();
        if (report.protocolsDiffer()) {
            return "; " + NO_SHARED_MATCHES + ", so it has no share of the matches, and serves all its own clients";
        } else if (taken.all() == 0 || report.awaitingChecks()) {
            return "";
        }
        ReleaseSpec.CanaryStep step = report.steps().get(report.step());
        String share = "; it has had " + taken.ofTarget() + " of " + Plural.matches(taken.all()) + " ("
                + Math.round(100.0 * taken.ofTarget() / taken.all()) + "%)";
        long due = taken.all() * step.percent();
        if (200 * taken.ofTarget() > 3 * due) {
            return share
                    + ", more than its share since players took the servers that it started with; it is refilled as others are taken";
        } else if (200 * taken.ofTarget() >= due || due < FEWEST_DUE_TO_EXPLAIN * 100) {
            return share;
        }
        return share + ", less than its share since "
                + shortfall(evaluation.situation().target(), step);
    }

    private static String shortfall(RevisionServers target, ReleaseSpec.CanaryStep step) {
        if (step.maxAllocated() != null && target.all().live() >= step.maxAllocated()) {
            return "maxAllocated caps it";
        } else if (target.lacksRoom()) {
            return "its pods find no node";
        }
        return target.all().ready() == 0
                ? "its servers get Ready more slowly than players take them"
                : "the allocator prefers other servers, as Packed does those on the busiest nodes";
    }

    private static String waits(ReleaseEvaluation evaluation) {
        return "waiting for " + String.join(", and for ", evaluation.awaited());
    }

    private static String shares(Situation situation) {
        RevisionServers target = situation.target();
        String shares = target.revision() + " has " + target.all().idle() + " of "
                + Plural.count(situation.census().all().idle(), "idle server");
        return shares
                + (target.isFailing() ? "; " + ServerMessages.trouble(target) : "")
                + situation
                        .oldStable()
                        .filter(RevisionServers::isFailing)
                        .map(stable -> "; " + ServerMessages.trouble(stable))
                        .orElse("");
    }
}
