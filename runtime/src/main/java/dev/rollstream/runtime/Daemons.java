package dev.rollstream.runtime;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes threads that do not keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return work -> unstarted(name, work);
    }

    public static ThreadFactory numbered(String prefix) {
        var made = new AtomicInteger();
        return work -> unstarted(prefix + "-" + made.incrementAndGet(), work);
    }

    public static Thread unstarted(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Ends every HTTP client of the process, so call it last. The JVM's exit waits 300 ms for a thread that is in native
     * code, and each client keeps one there. Java 17 has no way to close them.
     */
    public static void stopHttpClients() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("-SelectorManager"))
                .forEach(Thread::interrupt);
    }
}
