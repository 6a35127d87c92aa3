package dev.rollstream.orchestrator.view;

/** A node under some of the fleet's servers. */
public record Node(boolean ready) implements Fact {}
