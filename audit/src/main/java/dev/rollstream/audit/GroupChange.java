package dev.rollstream.audit;

import org.jspecify.annotations.Nullable;

/** What a poll showed to have changed in a group or a selection, or in one of its nodes. */
public record GroupChange(
        Change change,
        @Nullable String instanceId,
        @Nullable String node) implements AuditEvent.Detail {
    public enum Change {
        FIRST_SEEN,
        UNREADABLE,
        READABLE,
        DESIRED,
        LAUNCH_SOURCE,
        SUSPENDED,
        RESUMED,
        RIVAL,
        LAUNCHED,
        LIFECYCLE,
        CLAIMED,
        UNCLAIMED,
        JOINED,
        READY,
        NOT_READY,
        CORDONED,
        UNCORDONED,
        MATCHES_ENDED,
        NODE_GONE,
        OUTDATED,
        OVERDUE,
        DRAINED,
        DEAD,
        GONE
    }

    /** Of an instance's way, only the ends and the troubles are. */
    boolean isMilestone() {
        return switch (change) {
            case DESIRED, LAUNCHED, LIFECYCLE, JOINED, READY, CORDONED, UNCORDONED, MATCHES_ENDED, NODE_GONE -> false;
            default -> true;
        };
    }
}
