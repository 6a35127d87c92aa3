package dev.rollstream.core.fleet.view;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why a server crashed or was lost. {@link End} says what an end counts for, and this is only for people. */
public record Death(Cause cause, @Nullable Integer exitCode) {
    /** The reasons that Kubernetes gives for taking a pod off a node that stays. */
    private static final Set<String> REMOVALS =
            Set.of("Evicted", "EvictionByEvictionAPI", "Preempting", "PreemptionByScheduler");

    /** How a game exits that its kubelet has stopped: by itself, by SIGKILL or by SIGTERM. */
    private static final Set<Integer> CODES_WHEN_STOPPED = Set.of(0, 137, 143);

    /** A server and its pod have a watch each, so either can be heard of a moment late. */
    private static final long WATCH_SKEW_MILLIS = 1_000;

    public enum Cause {
        /** From a later version. */
        UNKNOWN,
        EXIT_CODE,
        OUT_OF_MEMORY,
        FAILED_HEALTH_CHECK,
        EVICTED,
        QUIT,
        LOST_NODE,
        REMOVED
    }

    /** Empty for an end that was meant, or that no one saw. */
    static Optional<Death> of(End end, ServerEnd server, @Nullable PodEnd pod) {
        return switch (end) {
            case CRASHED -> Optional.of(ofCrash(server, Objects.requireNonNull(pod)));
            case QUIT -> Optional.of(new Death(Cause.QUIT, null));
            case LOST -> Optional.of(new Death(wentWithItsNode(pod) ? Cause.LOST_NODE : Cause.REMOVED, null));
            case PLAYED, RETIRED, UNKNOWN -> Optional.empty();
        };
    }

    private static Death ofCrash(ServerEnd server, PodEnd pod) {
        Integer code = pod.exitCode();
        if ("OOMKilled".equals(pod.reason())) {
            return new Death(Cause.OUT_OF_MEMORY, code);
        } else if ("Evicted".equals(pod.reason())) {
            return new Death(Cause.EVICTED, null);
        }
        // Agones' health check is also the game's liveness probe, so the kubelet stops a game that has failed it.
        boolean stoppedAfterwards = code != null
                && CODES_WHEN_STOPPED.contains(code)
                && pod.cause() != PodEnd.Cause.DELETED
                && pod.at() > server.at() + WATCH_SKEW_MILLIS;
        boolean exited = code != null || pod.cause() == PodEnd.Cause.FAILED;
        return exited && !stoppedAfterwards
                ? new Death(Cause.EXIT_CODE, code)
                : new Death(Cause.FAILED_HEALTH_CHECK, null);
    }

    private static boolean wentWithItsNode(@Nullable PodEnd pod) {
        return pod != null
                && pod.cause() == PodEnd.Cause.DISRUPTED
                && !REMOVALS.contains(Objects.requireNonNullElse(pod.reason(), ""));
    }
}
