package dev.rollstream.orchestrator.view;

import org.jspecify.annotations.Nullable;

/** A server's pod. */
public record Pod(
        String revision,
        boolean placed,
        boolean unschedulable,
        boolean terminating,
        @Nullable String waitingReason) implements Fact {}
