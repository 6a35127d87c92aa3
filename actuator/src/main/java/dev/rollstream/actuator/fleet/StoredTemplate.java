package dev.rollstream.actuator.fleet;

/** A ControllerRevision. The latest has the highest {@code number}. */
public record StoredTemplate(String revision, long number) {}
