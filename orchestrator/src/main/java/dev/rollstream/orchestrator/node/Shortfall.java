package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Account;
import dev.rollstream.orchestrator.fleet.Status.Standing;
import dev.rollstream.orchestrator.view.Host;
import dev.rollstream.orchestrator.view.Instance;
import dev.rollstream.orchestrator.view.Timeline;

/** Why a group is short of its desired capacity, and when that will have gone on for too long. */
record Shortfall(Account account, long overdueAt) {
    static final long PATIENCE_MILLIS = 600_000;
    static final String LAUNCH_SUSPENDED =
            "the group's Launch process is suspended, so no replacement will come: resume it";

    static Shortfall of(Survey survey) {
        Instance arriving = survey.arriving().orElse(null);
        if (arriving == null && survey.group().launchSuspended()) {
            return new Shortfall(new Account(Standing.STALLED, LAUNCH_SUSPENDED), Timeline.NEVER);
        } else if (arriving == null) {
            Run run = survey.run();
            long since = Math.max(run.startedAt(), Math.max(run.lastMarkingAt(), run.lastReplacedAt()));
            return since(survey, since, "waiting for the group to launch a replacement", "see its scaling activities");
        }
        Host host = arriving.host();
        String awaited = !arriving.isInService()
                ? "to go into service"
                : host == null
                        ? "to join the cluster"
                        : "(node " + host.name() + ") to be Ready and pass the readinessGates";
        long since = arriving.launchedAt() == 0 ? survey.now() : arriving.launchedAt();
        return since(
                survey, since, "waiting for " + arriving.id() + " " + awaited, "it was launched over 10 minutes ago");
    }

    private static Shortfall since(Survey survey, long since, String message, String whenOverdue) {
        long overdueAt = since + PATIENCE_MILLIS;
        return survey.now() < overdueAt
                ? new Shortfall(new Account(Standing.PROGRESSING, message), overdueAt)
                : new Shortfall(new Account(Standing.STALLED, message + "; " + whenOverdue), Timeline.NEVER);
    }
}
