package dev.rollstream.actuator;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes named threads that do not keep the process alive. */
final class Daemons implements ThreadFactory {
    private final String job;
    private final AtomicInteger made = new AtomicInteger();

    Daemons(String job) {
        this.job = job;
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "actuator-" + job + "-" + made.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    }
}
