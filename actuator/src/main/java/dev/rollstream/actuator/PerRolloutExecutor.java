package dev.rollstream.actuator;

import dev.rollstream.runtime.Daemons;
import dev.rollstream.schemas.RolloutKey;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each rollout's tasks in turn and in order, and different rollouts side by side.
 *
 * <p>All rollouts can be due a new status at once, as after an outage, which is also when fleets most need to grow. So
 * those that have only a status to write wait for a thread apart from the others, and the two lines take turns.
 */
final class PerRolloutExecutor implements AutoCloseable {
    static final int LONGEST_QUEUE = 64;

    private static final Logger LOG = LoggerFactory.getLogger(PerRolloutExecutor.class);

    enum Kind {
        CHANGE,
        STATUS
    }

    private record Task(RolloutKey key, Kind kind, Runnable work, Runnable ifDropped) {}

    private final ExecutorService pool;

    /** A rollout has an entry while one of its tasks runs, or waits for a thread. */
    private final Map<RolloutKey, Deque<Task>> queues = new HashMap<>();

    private final Set<RolloutKey> waitingToChange = new LinkedHashSet<>();
    private final Set<RolloutKey> waitingForStatus = new LinkedHashSet<>();
    private boolean statusIsNext;

    PerRolloutExecutor(String job, int threads) {
        pool = Executors.newFixedThreadPool(threads, Daemons.numbered("actuator-" + job));
    }

    /** A full queue drops its oldest task, as the one that is least likely to still apply. */
    synchronized void submit(RolloutKey key, Kind kind, Runnable work, Runnable ifDropped) {
        boolean idle = !queues.containsKey(key);
        Deque<Task> queue = queues.computeIfAbsent(key, unused -> new ArrayDeque<>());
        queue.addLast(new Task(key, kind, work, ifDropped));
        if (idle) {
            awaitThread(key);
        } else if (kind == Kind.CHANGE && waitingForStatus.remove(key)) {
            waitingToChange.add(key);
        }
        if (queue.size() > LONGEST_QUEUE) {
            queue.removeFirst().ifDropped().run();
        }
    }

    synchronized void submitIfIdle(RolloutKey key, Runnable change) {
        if (!queues.containsKey(key)) {
            submit(key, Kind.CHANGE, change, () -> {});
        }
    }

    /** After each task a rollout goes to the back of its line, so that one with much to do keeps no thread. */
    private synchronized void awaitThread(RolloutKey key) {
        Deque<Task> queue = Objects.requireNonNull(queues.get(key));
        if (queue.isEmpty()) {
            queues.remove(key);
        } else if (!pool.isShutdown()) {
            boolean changes = queue.stream().anyMatch(task -> task.kind() == Kind.CHANGE);
            (changes ? waitingToChange : waitingForStatus).add(key);
            pool.execute(() -> run(nextTask()));
        }
    }

    private synchronized Task nextTask() {
        boolean status = waitingToChange.isEmpty() || (statusIsNext && !waitingForStatus.isEmpty());
        statusIsNext = !status;
        Iterator<RolloutKey> line = (status ? waitingForStatus : waitingToChange).iterator();
        RolloutKey key = line.next();
        line.remove();
        return Objects.requireNonNull(queues.get(key)).removeFirst();
    }

    private void run(Task task) {
        try {
            task.work().run();
        } catch (RuntimeException e) {
            LOG.error("{}: a task failed", task.key(), e);
        } finally {
            awaitThread(task.key());
        }
    }

    @Override
    public synchronized void close() {
        pool.shutdownNow();
    }
}
