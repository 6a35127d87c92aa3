package dev.rollstream.core.fleet.view;

import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import org.jspecify.annotations.Nullable;

/**
 * A server's pod.
 *
 * @param fetching whether it waits for its node to fetch the images
 * @param end null until its game has stopped, or it is being disrupted
 * @param exitCode what its game exited with, unless it had been told to stop
 * @param endReason Kubernetes' word for that exit, or for the disruption
 */
public record Pod(
        String revision,
        boolean placed,
        boolean unschedulable,
        boolean terminating,
        @Nullable String waitingReason,
        boolean fetching,
        PodEnd.@Nullable Cause end,
        @Nullable Integer exitCode,
        @Nullable String endReason)
        implements Fact {
    @Override
    public FactKind kind() {
        return FactKind.POD;
    }
}
