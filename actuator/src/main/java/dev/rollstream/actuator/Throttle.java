package dev.rollstream.actuator;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets a few of each subject through at once, and then one after each gap, which is usually ten seconds. */
final class Throttle<S> {

    private static final int BURST = 5;

    /** When each subject will have its whole burst again. */
    private final Map<S, Instant> restedAt = new HashMap<>();

    private final Duration gap;

    Throttle() {
        this(Duration.ofSeconds(10));
    }

    Throttle(Duration gap) {
        this.gap = gap;
    }

    synchronized boolean allows(S subject, Instant now) {
        Instant rested = Collections.max(List.of(now, restedAt.getOrDefault(subject, now)))
                .plus(gap);
        if (rested.isAfter(now.plus(gap.multipliedBy(BURST)))) {
            return false;
        }
        restedAt.values().removeIf(now::isAfter);
        restedAt.put(subject, rested);
        return true;
    }
}
