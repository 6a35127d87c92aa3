package dev.rollstream.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a service's Kafka side, and starts it afresh on a new session, with back-off, when it fails or the topics were
 * replaced. A broker that is merely down restarts nothing: Kafka's clients resume by themselves.
 */
public final class KafkaSupervisor implements AutoCloseable {
    /** Running once made. */
    public interface Worker extends AutoCloseable {
        Optional<Throwable> failure();

        Optional<String> whyNotReady();

        @Override
        void close();
    }

    private record Run(KafkaSession session, Worker worker) {}

    private static final Logger LOG = LoggerFactory.getLogger(KafkaSupervisor.class);
    private static final Duration FAILURE_CHECK = Duration.ofMillis(100);
    private static final int FAILURE_CHECKS_PER_TOPIC_CHECK = 20;
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(250);
    private static final Duration LONGEST_BACK_OFF = Duration.ofSeconds(5);
    private static final Duration STEADY_AFTER = Duration.ofMinutes(1);
    private static final Duration CLOSING_TIME = Duration.ofSeconds(10);

    private final String service;
    private final KafkaSettings settings;
    private final Function<KafkaSession, Worker> workers;
    private final Thread thread;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Run run;
    private volatile Optional<String> trouble = Optional.of("connecting to Kafka");

    public KafkaSupervisor(String service, KafkaSettings settings, Function<KafkaSession, Worker> workers) {
        this.service = service;
        this.settings = settings;
        this.workers = workers;
        this.thread = Daemons.unstarted(service + "-supervisor", this::supervise);
    }

    /**
     * Opens the first session and makes its worker before it returns.
     *
     * @throws SetupException when either cannot be done
     */
    public void start() {
        try {
            begin();
        } catch (SetupException e) {
            throw e;
        } catch (RuntimeException e) {
            report("cannot start: " + e, e);
        }
        thread.start();
    }

    /** Never throws: keeps trying. */
    public void startInBackground() {
        thread.start();
    }

    public Optional<String> whyNotReady() {
        Run current = run;
        return trouble.or(() ->
                current == null ? Optional.of("stopped") : current.worker().whyNotReady());
    }

    private void supervise() {
        Duration backOff = FIRST_BACK_OFF;
        while (closed.getCount() > 0) {
            long began = System.nanoTime();
            runOnce();
            if (System.nanoTime() - began > STEADY_AFTER.toNanos()) {
                backOff = FIRST_BACK_OFF;
            }
            closedWithin(backOff);
            backOff = Duration.ofMillis(Math.min(2 * backOff.toMillis(), LONGEST_BACK_OFF.toMillis()));
        }
        end();
    }

    private void runOnce() {
        try {
            Run current = run;
            watch(current == null ? begin() : current);
        } catch (SetupException e) {
            report(String.valueOf(e.getMessage()), null);
        } catch (RuntimeException e) {
            report("cannot start: " + e, e);
        }
        end();
    }

    private Run begin() {
        KafkaSession session = KafkaSession.open(settings);
        try {
            var begun = new Run(session, workers.apply(session));
            run = begun;
            trouble = Optional.empty();
            return begun;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Returns when the run must end. */
    private void watch(Run current) {
        for (long checks = 1; !closedWithin(FAILURE_CHECK); checks++) {
            Optional<Throwable> failure = current.worker().failure();
            if (failure.isPresent()) {
                report("starting again after " + failure.get(), failure.get());
                return;
            }
            if (checks % FAILURE_CHECKS_PER_TOPIC_CHECK == 0 && isOver(current.session())) {
                return;
            }
        }
    }

    private boolean isOver(KafkaSession session) {
        try {
            if (session.writableTopicsWereReplaced()) {
                report("starting again, since the topics were deleted or replaced", null);
                return true;
            }
            if (session.claimWasLost()) {
                report("stopping, since another cluster has taken this one's name over", null);
                return true;
            }
            if (trouble.isPresent()) {
                LOG.info("{}: Kafka answers again", service);
                trouble = Optional.empty();
            }
        } catch (SetupException e) {
            report(String.valueOf(e.getMessage()), null);
        }
        return false;
    }

    private void report(String why, @Nullable Throwable cause) {
        if (closed.getCount() > 0 && !trouble.equals(Optional.of(why))) {
            LOG.warn("{}: {}", service, why, cause);
        }
        trouble = Optional.of(why);
    }

    /** A Kafka client can block for good in close, when its cluster is gone, so another thread does it. */
    private void end() {
        Run ended = run;
        run = null;
        if (ended == null) {
            return;
        }
        var closer = Daemons.unstarted(service + "-closer", ended.worker()::close);
        closer.setUncaughtExceptionHandler((t, e) -> LOG.warn("{}: failed while stopping", service, e));
        closer.start();
        if (!endsWithin(closer, CLOSING_TIME)) {
            LOG.warn("{}: still stopping after {} s; going on without it", service, CLOSING_TIME.toSeconds());
            closer.interrupt();
        }
        ended.session().close();
    }

    private boolean closedWithin(Duration time) {
        try {
            return closed.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            return closed.getCount() == 0;
        }
    }

    /** An interrupt from {@link #close} is meant for calls to Kafka, and must not cut a clean stop short. */
    private static boolean endsWithin(Thread other, Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        while (other.isAlive() && deadline - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(other, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                LOG.debug("still waiting for {}", other.getName());
            }
        }
        return !other.isAlive();
    }

    @Override
    public void close() {
        closed.countDown();
        thread.interrupt();
        endsWithin(thread, CLOSING_TIME.plusSeconds(2));
    }
}
