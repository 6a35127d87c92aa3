package dev.rollstream.orchestrator.stream;

import dev.rollstream.runtime.StateRewriter;
import dev.rollstream.schemas.RolloutKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The states that a task writes again for {@link StateRewriter}. It goes on deciding while they are being read. */
final class StateCopies {
    private final Set<RolloutKey> outdated = new HashSet<>();
    private @Nullable CompletableFuture<Map<RolloutKey, Optional<byte[]>>> reading;

    StateCopies(CompletableFuture<Map<RolloutKey, Optional<byte[]>>> reading) {
        this.reading = reading;
    }

    void published(RolloutKey key) {
        if (reading != null) {
            outdated.add(key);
        }
    }

    /** Once, when they have been read: those that no later state has replaced. */
    Map<RolloutKey, Optional<byte[]>> takeDue() {
        if (reading == null || !reading.isDone()) {
            return Map.of();
        }
        Map<RolloutKey, Optional<byte[]>> due = new HashMap<>(reading.join());
        due.keySet().removeAll(outdated);
        reading = null;
        outdated.clear();
        return due;
    }
}
