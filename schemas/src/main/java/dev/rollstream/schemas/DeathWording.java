package dev.rollstream.schemas;

import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import java.util.Map;

/** Why servers died, in words. It is here so that the actuator's Events read as every other view does. */
public final class DeathWording {
    /** A game that a signal kills exits with 128 and its number. */
    private static final Map<Integer, String> SIGNALS =
            Map.of(134, " (aborted)", 137, " (killed)", 139, " (segmentation fault)", 143, " (terminated)");

    private DeathWording() {}

    /** Such as {@code out of memory (exit code 137)}. */
    public static String cause(DeathGroup group) {
        String code = group.getExitCode() == null ? "" : "exit code " + group.getExitCode();
        return switch (group.getCause()) {
            case ExitCode ->
                code.isEmpty() ? "exited with an error" : code + SIGNALS.getOrDefault(group.getExitCode(), "");
            case OutOfMemory -> "out of memory" + (code.isEmpty() ? "" : " (" + code + ")");
            case FailedHealthCheck -> "failed health check";
            case Evicted -> "evicted for its use of memory or disk";
            case Quit -> "quit before any match";
            case LostNode -> "lost node";
            case Removed -> "preempted, evicted or deleted by someone else";
            case Unknown -> "a cause that this version does not know";
        };
    }

    /** Such as {@code 3 servers of v1 died, 2 in a match: exit code 1; the latest was game-x7k2p}. */
    public static String of(DeathGroup group) {
        return "%s %s of %s died, %s in a match: %s; the latest was %s"
                .formatted(
                        group.getServers(),
                        group.getServers() == 1 ? "server" : "servers",
                        group.getRevision(),
                        group.getMatches(),
                        cause(group),
                        group.getLastServer());
    }

    public static String totals(DeathCounts deaths) {
        long outside = deaths.getCrashed() - deaths.getCrashedMatches();
        return crashedMatches(deaths.getCrashedMatches())
                + (outside == 0
                        ? ""
                        : ", " + outside + (outside == 1 ? " server" : " servers") + " crashed outside of a match")
                + (deaths.getLost() == 0 ? "" : ", " + deaths.getLost() + " lost");
    }

    public static String crashedMatches(long matches) {
        return matches + (matches == 1 ? " match" : " matches") + " crashed";
    }
}
