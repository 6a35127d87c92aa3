package dev.rollstream.runtime;

import java.util.Optional;

/** Ingest, the orchestrator or the actuator. */
public interface Service extends AutoCloseable {
    /**
     * Returns once the service runs on its own threads.
     *
     * @throws SetupException when it cannot
     */
    void start();

    /** Empty when the service is doing its job. */
    Optional<String> whyNotReady();

    @Override
    void close();
}
