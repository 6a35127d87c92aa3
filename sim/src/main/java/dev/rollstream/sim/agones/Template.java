package dev.rollstream.sim.agones;

/** What a set hands down to its servers and their pods. */
public record Template(String fleet, String revision, String image) {}
