package dev.rollstream.core.fleet.view;

import dev.rollstream.core.rollout.Amount;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a release is held back and judged.
 *
 * @param maxFailures a count, or a share of the servers that the release has started
 * @param orders the latest of each verb, by serial
 */
@RecordBuilder
public record ReleaseSpec(
        boolean paused,
        List<CanaryStep> steps,
        int bakeSeconds,
        int progressDeadlineSeconds,
        Amount maxFailures,
        List<Check> checks,
        List<Order> orders,
        int probationSeconds,
        int nodeWaitSeconds,
        int noticeSeconds,
        @Nullable OldClients oldClients,
        @Nullable PrePullSpec prePull,
        List<Leader> after) {

    /** With neither a time nor a number of matches it waits for a promotion, and with both for both. */
    public record CanaryStep(
            int percent,
            @Nullable Integer pauseSeconds,
            @Nullable Integer minMatches,
            @Nullable Integer maxAllocated) {

        public boolean awaitsPromotion() {
            return pauseSeconds == null && minMatches == null;
        }
    }

    /** The serial of the latest order, or 0. */
    public long lastOrder() {
        return orders.isEmpty()
                ? 0
                : Collections.max(orders, Comparator.comparingLong(Order::serial))
                        .serial();
    }
}
