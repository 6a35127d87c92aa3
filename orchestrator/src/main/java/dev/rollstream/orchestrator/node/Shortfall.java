package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Account;
import dev.rollstream.orchestrator.fleet.Status.Standing;
import dev.rollstream.orchestrator.view.Host;
import dev.rollstream.orchestrator.view.Instance;
import dev.rollstream.orchestrator.view.Timeline;

/** Why a group is short of its desired capacity, and when that will have gone on for too long. */
record Shortfall(Account account, long overdueAt) {
    private static final long JOIN_PATIENCE_MILLIS = 600_000;
    static final String LAUNCH_SUSPENDED =
            "the group's Launch process is suspended, so no replacement will come: resume it";

    static Shortfall of(Survey survey) {
        Instance arriving = survey.arriving().orElse(null);
        if (arriving == null) {
            return survey.group().launchSuspended()
                    ? new Shortfall(new Account(Standing.STALLED, LAUNCH_SUSPENDED), Timeline.NEVER)
                    : new Shortfall(
                            new Account(Standing.PROGRESSING, "waiting for the group to launch a replacement"),
                            Timeline.NEVER);
        }
        Host host = arriving.host();
        String awaited = !arriving.isInService()
                ? "to go into service"
                : host == null
                        ? "to join the cluster"
                        : "(node " + host.name() + ") to be Ready and pass the readinessGates";
        String message = "waiting for " + arriving.id() + " " + awaited;
        long overdueAt = arriving.launchedAt() == 0 ? Timeline.NEVER : arriving.launchedAt() + JOIN_PATIENCE_MILLIS;
        return survey.now() < overdueAt
                ? new Shortfall(new Account(Standing.PROGRESSING, message), overdueAt)
                : new Shortfall(
                        new Account(Standing.STALLED, message + "; it was launched over 10 minutes ago"),
                        Timeline.NEVER);
    }
}
