package dev.rollstream.orchestrator.view;

/** A GameServerSet. Its replicas include its held servers. One that is closing starts no more. */
public record ServerSet(
        String uid, String name, long generation, String revision, int replicas, String settings, boolean closing)
        implements Fact {}
