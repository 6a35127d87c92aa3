package dev.rollstream.sim.virtual;

import java.util.ArrayDeque;
import java.util.Deque;

/** The cluster's one rising resourceVersion, and the delivery of changes in that order. */
final class Versions {
    private final Deque<Runnable> undelivered = new ArrayDeque<>();
    private long latest;
    private boolean delivering;

    long latest() {
        return latest;
    }

    long next() {
        return ++latest;
    }

    /** If a listener writes, all listeners still hear of the first change before any hears of the second. */
    void deliver(Runnable notification) {
        undelivered.add(notification);
        if (delivering) {
            return;
        }
        delivering = true;
        try {
            while (!undelivered.isEmpty()) {
                undelivered.remove().run();
            }
        } finally {
            delivering = false;
        }
    }
}
