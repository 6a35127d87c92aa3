package dev.rollstream.orchestrator.plan;

/** An action with its reason, which the audit and the resource's events both show. */
public record Step(Action action, String reason) {}
