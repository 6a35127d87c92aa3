package dev.rollstream.orchestrator.view;

/** How old servers make way for new ones. */
public sealed interface Strategy {
    record RollingUpdate(Amount maxSurge, Amount maxUnavailable) implements Strategy {}

    record Recreate() implements Strategy {}
}
