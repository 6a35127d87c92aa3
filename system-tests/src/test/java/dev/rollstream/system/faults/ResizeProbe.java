package dev.rollstream.system.faults;

import static dev.rollstream.system.faults.Program.WAIT;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Resizes a fleet of one server to two and back, over and over. Each resize needs all three services, and is timed. */
final class ResizeProbe {
    private record Resize(Instant began, Instant ended) {}

    final TestFleet fleet;

    private final List<Resize> resizes = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;

    ResizeProbe(TestFleet fleet) {
        this.fleet = fleet;
        running = CompletableFuture.runAsync(this::run, task -> {
            var thread = new Thread(task, fleet.key.name());
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Until a resize that is asked for from now on has been done. */
    void awaitResize() {
        Instant now = Instant.now();
        WAIT.alias(fleet.key.name() + " is resized again")
                .failFast(() -> running.getNow(null))
                .until(() -> resizes.stream().anyMatch(resize -> resize.began().isAfter(now)));
    }

    /** The longest that a resize has waited since that moment. */
    Duration longestSince(Instant moment) {
        return resizes.stream()
                .map(resize ->
                        Duration.between(resize.began().isAfter(moment) ? resize.began() : moment, resize.ended()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    void stop() {
        stopped = true;
    }

    void awaitStop() {
        stop();
        running.join();
    }

    private void run() {
        for (int replicas = 2; !stopped; replicas = 3 - replicas) {
            Instant began = Instant.now();
            fleet.resize(replicas);
            resizes.add(new Resize(began, Instant.now()));
        }
    }
}
