package dev.rollstream.core.fleet.view;

import org.jspecify.annotations.Nullable;

/** The first sign that a pod's game is over. {@code exitCode} and {@code reason} are as in {@link Pod}. */
public record PodEnd(
        String name,
        long at,
        Cause cause,
        @Nullable Integer exitCode,
        @Nullable String reason) {
    /** {@code pod} is as it was last seen. */
    static PodEnd of(String name, long at, Cause cause, Pod pod) {
        return new PodEnd(name, at, cause, pod.exitCode(), pod.endReason());
    }

    public enum Cause {
        /** Its process exited with 0. */
        EXITED,
        /** It exited with another code, or was evicted for its own use of memory or disk. */
        FAILED,
        /** Its node went, or it was preempted or evicted for no fault of its own. */
        DISRUPTED,
        /** It was deleted while its game ran. */
        DELETED,
        /** A snapshot showed it going or gone. */
        UNSEEN
    }
}
