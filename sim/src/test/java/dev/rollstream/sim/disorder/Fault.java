package dev.rollstream.sim.disorder;

/** What can go wrong between the cluster and the decisions, and how often it does when it is switched on. */
enum Fault {
    // For each record.
    EVENT_DELAYED(0.004),
    EVENT_REORDERED(0.03),
    EVENT_REPEATED(0.03),
    EVENT_SEND_LOST(0.002),
    COMMAND_DELAYED(0.02),
    COMMAND_REORDERED(0.05),
    COMMAND_REPEATED(0.1),
    RESULT_DELAYED(0.03),
    RESULT_REORDERED(0.1),
    RESULT_REPEATED(0.1),
    ORCHESTRATOR_CRASHED(0.001),
    INGEST_CRASHED(0.001),

    // For each of ingest's ticks. No fault, but its own period is longer than most runs.
    DIGESTS_DUE(0.1),
    // For each change that a watch sees.
    WATCH_DROPPED_EVENTS(0.003),
    CACHE_LAGGED(0.01),
    CACHE_DROPPED_EVENTS(0.002),

    // For each write.
    WRITE_FAILED(0.04),
    WRITE_MADE_BUT_FAILED(0.06),
    ACTUATOR_CRASHED(0.01),
    ACTUATORS_INTERLEAVED(0.2),
    PLAYER_RACED_A_WRITE(0.1),

    // For each second.
    KAFKA_DOWN(0.005),
    KAFKA_LOST(0.008),
    NAMESPACE_FORBIDDEN(0.005),
    DECISIONS_FAIL(0.006),
    NODE_LOST(0.008),
    POD_DELETED(0.01),

    // For each deleted server.
    SERVER_STRANDED(0.05);

    final double chance;

    Fault(double chance) {
        this.chance = chance;
    }
}
