package dev.rollstream.orchestrator.plan;

import java.util.List;

/**
 * The steps that bring a fleet closer to its aim.
 *
 * @param spendsReady whether any of them can cost a Ready server
 */
public record Plan(List<Step> steps, boolean spendsReady) {}
