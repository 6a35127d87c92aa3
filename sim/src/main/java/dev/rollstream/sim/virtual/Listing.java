package dev.rollstream.sim.virtual;

import java.util.List;

/** Every object of one kind, oldest first, as they were at one version. */
public record Listing<T>(List<T> items, long version) {}
