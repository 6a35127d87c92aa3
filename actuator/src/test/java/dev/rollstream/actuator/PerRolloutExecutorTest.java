package dev.rollstream.actuator;

import static dev.rollstream.actuator.PerRolloutExecutor.Kind.CHANGE;
import static dev.rollstream.actuator.PerRolloutExecutor.Kind.STATUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rollstream.schemas.RolloutKey;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PerRolloutExecutorTest {
    private static final RolloutKey SLOW = RolloutKey.fleet("default", "games", "slow");

    private final PerRolloutExecutor executors = new PerRolloutExecutor("fleets", 8);
    private final Semaphore gate = new Semaphore(0);
    private final List<Integer> ran = new CopyOnWriteArrayList<>();
    private final List<Integer> dropped = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        gate.release();
        executors.close();
    }

    @Test
    void aSlowFleetHoldsUpNoOther() {
        executors.submit(SLOW, CHANGE, gate::acquireUninterruptibly, () -> {});
        executors.submit(SLOW, CHANGE, () -> ran.add(1), () -> {});
        executors.submit(RolloutKey.fleet("default", "games", "quick"), CHANGE, () -> ran.add(2), () -> {});

        await().until(() -> ran.equals(List.of(2)));
    }

    @Test
    void aFullQueueDropsItsOldestAndRunsTheRestInOrder() {
        executors.submit(SLOW, CHANGE, gate::acquireUninterruptibly, () -> {});
        await().until(gate::hasQueuedThreads);
        List<Integer> tasks =
                IntStream.range(0, PerRolloutExecutor.LONGEST_QUEUE + 2).boxed().toList();
        tasks.forEach(task -> executors.submit(SLOW, CHANGE, () -> ran.add(task), () -> dropped.add(task)));
        gate.release();

        await().until(() -> ran.equals(tasks.subList(2, tasks.size())));
        assertThat(dropped).containsExactly(0, 1);
    }

    @Test
    void changesTakeTurnsWithManyStatusesThatCameFirst() {
        try (var oneThread = new PerRolloutExecutor("fleets", 1)) {
            oneThread.submit(SLOW, STATUS, gate::acquireUninterruptibly, () -> {});
            await().until(gate::hasQueuedThreads);
            IntStream.range(0, 10)
                    .forEach(fleet -> oneThread.submit(numbered(fleet), STATUS, () -> ran.add(fleet), () -> {}));
            oneThread.submit(numbered(50), CHANGE, () -> ran.add(50), () -> {});
            // Its own status must still be written first.
            oneThread.submit(numbered(9), CHANGE, () -> ran.add(90), () -> {});
            gate.release();

            await().until(() -> ran.size() == 12);
        }
        assertThat(ran).containsExactly(50, 0, 9, 1, 90, 2, 3, 4, 5, 6, 7, 8);
    }

    @Test
    void aLaneGoesOnAfterATaskFails() {
        executors.submit(
                SLOW,
                CHANGE,
                () -> {
                    throw new IllegalStateException("on purpose");
                },
                () -> {});
        executors.submit(SLOW, CHANGE, () -> ran.add(1), () -> {});

        await().until(() -> ran.equals(List.of(1)));
    }

    private static RolloutKey numbered(int fleet) {
        return RolloutKey.fleet("default", "games", "game-" + fleet);
    }
}
