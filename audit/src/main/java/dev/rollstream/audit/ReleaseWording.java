package dev.rollstream.audit;

import dev.rollstream.schemas.avro.AnalysisCheck;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.CheckStatus;
import dev.rollstream.schemas.avro.OldClientRules;
import dev.rollstream.schemas.avro.OperatorOrder;
import dev.rollstream.schemas.avro.PrePullRules;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.PrePullSurvey;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.SignalState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Steps, checks, orders, signals and rollbacks, in words. */
public final class ReleaseWording {
    private ReleaseWording() {}

    public static String of(CanaryStep step) {
        List<String> holds = new ArrayList<>();
        if (step.getPauseSeconds() != null) {
            holds.add(step.getPauseSeconds() + " s");
        }
        if (step.getMinMatches() != null) {
            holds.add(matches(step.getMinMatches()));
        }
        return step.getPercent() + "% " + (holds.isEmpty() ? "until promoted" : "for " + String.join(" and ", holds))
                + (step.getMaxAllocated() == null
                        ? ""
                        : " with at most " + matches(step.getMaxAllocated()) + " at risk");
    }

    /** Such as {@code skipped steps 2, 3 of 3}. */
    public static String skipped(List<Integer> steps, ReleaseStatus release) {
        return steps.stream()
                .map(step -> Integer.toString(step + 1))
                .collect(Collectors.joining(
                        ", ",
                        steps.size() == 1 ? "skipped step " : "skipped steps ",
                        " of " + release.getSteps().size()));
    }

    public static String of(CheckStatus check) {
        return check.getName() + (check.getPassing() ? " passes (" : " does not pass (") + check.getDetail() + ")"
                + (check.getFailures() == 0 ? "" : ", and has failed " + Wording.count(check.getFailures(), "time"));
    }

    public static String of(RollbackStatus rollback) {
        return "from %s to %s (%s): %s"
                .formatted(
                        rollback.getRejectedRevision(),
                        rollback.getToRevision(),
                        rollback.getCause(),
                        rollback.getMessage());
    }

    static String of(OldClientRules rules) {
        return "by %s (%s), minReady %s, idleSeconds %s, maxSeconds %s"
                .formatted(
                        rules.getLabel(),
                        rules.getProtocol().isEmpty() ? "which the template lacks" : rules.getProtocol(),
                        rules.getMinReady(),
                        rules.getIdleSeconds(),
                        rules.getMaxSeconds());
    }

    /** How far a fetch is, or how it ended. */
    public static String of(PrePullStatus fetch) {
        String nodes = fetch.getFetched() + " of " + Wording.count(fetch.getNodes(), "node");
        String detail = fetch.getDetail() == null ? "" : ": " + fetch.getDetail();
        return switch (fetch.getPhase()) {
            case Fetching ->
                nodes + " done, " + fetch.getFetching() + " fetching"
                        + (fetch.getFailing() == 0 ? "" : ", " + fetch.getFailing() + " failing" + detail);
            case Fetched -> "done on " + nodes;
            case TimedOut -> "the time was up with " + nodes + " done" + detail;
            case Skipped -> "skipped with " + nodes + " done" + detail;
            case Refused -> "refused" + detail;
            case Unknown -> "in a phase that this version does not know";
        };
    }

    static String of(PrePullRules rules) {
        return "on " + rules.getPercent() + "% of the nodes, " + rules.getParallelism() + " at a time, for at most "
                + rules.getTimeoutSeconds() + " s";
    }

    static String of(PrePullSurvey survey) {
        return survey.getFetched() + " of " + Wording.count(survey.getNodes(), "node") + " have the images, "
                + survey.getFetching() + " are fetching and " + survey.getFailing() + " failing, with "
                + Wording.count((long) survey.getPods() + survey.getOtherPods(), "fetch pod");
    }

    static String of(AnalysisCheck check) {
        return check.getName()
                + (check.getMin() == null ? "" : " >= " + check.getMin())
                + (check.getMax() == null ? "" : " <= " + check.getMax())
                + " every " + check.getIntervalSeconds() + " s with "
                + Wording.count(check.getFailureLimit(), "failure") + " allowed";
    }

    static String of(OperatorOrder order) {
        String revision = order.getRevision();
        Integer step = order.getStep();
        String what = switch (order.getVerb()) {
            case PAUSE -> "pause " + revision;
            case RESUME -> "resume " + revision;
            case PROMOTE ->
                "promote " + revision + (step == null ? " past all its steps" : " past step " + (step + 1L));
            case ABORT -> "abort " + revision;
            case UNDO -> "undo " + revision + " to " + order.getToRevision();
            case CLOSE -> "close protocol " + String.join(", ", order.getProtocols());
            case UNKNOWN -> "an order that this version does not know";
        };
        return what + ", by " + order.getBy() + (order.getReason().isEmpty() ? "" : ": " + order.getReason());
    }

    static String of(SignalState signal) {
        String answer;
        if (signal.getProblem() != null) {
            answer = "failed: " + signal.getProblem();
        } else if (signal.getReleaseStartedAt() == null) {
            answer = "asks for "
                    + (signal.getReplicas() == null ? "no change" : Wording.count(signal.getReplicas(), "replica"));
        } else if (signal.getLowest() == null) {
            answer = "has no data";
        } else {
            answer = "is " + signal.getLowest()
                    + (Objects.equals(signal.getLowest(), signal.getHighest()) ? "" : " to " + signal.getHighest());
        }
        return signal.getId() + " " + answer;
    }

    static String matches(int count) {
        return count + (count == 1 ? " match" : " matches");
    }
}
