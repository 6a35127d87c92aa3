package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The topics between the services, with one partition each. */
final class Kafka {
    private static final int LATENCY_MILLIS = 20;
    private static final int LATEST_REPEAT_MILLIS = 40_000;

    /** A command, with the time up to which its orchestrator had heard of everything. */
    record Order(Command command, long viewAsOf) {}

    final Map<ObjectKind, Partition<Outgoing>> events = new EnumMap<>(ObjectKind.class);
    final Partition<Order> commands =
            new Partition<>(Fault.COMMAND_DELAYED, Fault.COMMAND_REORDERED, Fault.COMMAND_REPEATED);
    final Partition<Pulse> pulses =
            new Partition<>(Fault.COMMAND_DELAYED, Fault.COMMAND_REORDERED, Fault.COMMAND_REPEATED);
    final Partition<CommandResult> results =
            new Partition<>(Fault.RESULT_DELAYED, Fault.RESULT_REORDERED, Fault.RESULT_REPEATED);

    /** The compacted rollout-state. */
    final Map<RolloutKey, RolloutState> states = new LinkedHashMap<>();

    private final Surroundings world;
    private long upAt;
    private int epoch;

    Kafka(Surroundings world) {
        this.world = world;
        for (ObjectKind kind : ObjectKind.values()) {
            events.put(kind, new Partition<>(Fault.EVENT_DELAYED, Fault.EVENT_REORDERED, Fault.EVENT_REPEATED));
        }
    }

    boolean isUp() {
        return world.now() >= upAt;
    }

    long upAt() {
        return upAt;
    }

    void stopFor(long millis) {
        upAt = Math.max(upAt, world.now() + millis);
    }

    boolean hasLostData() {
        return epoch > 0;
    }

    void loseData() {
        epoch++;
        states.clear();
    }

    /** A delay holds up all later records too, and so changes the order across topics. Reordering is within one. */
    final class Partition<T> {
        private final Fault delayed;
        private final Fault reordered;
        private final Fault repeated;
        private final List<Consumer<T>> readers = new ArrayList<>();
        private long lastDueAt;
        private long overtakenUntil;

        Partition(Fault delayed, Fault reordered, Fault repeated) {
            this.delayed = delayed;
            this.reordered = reordered;
            this.repeated = repeated;
        }

        void read(Consumer<T> reader) {
            readers.add(reader);
        }

        /** When the last record that has been overtaken so far arrives. */
        long overtakenUntil() {
            return overtakenUntil == 0 ? 0 : Math.max(overtakenUntil, upAt);
        }

        /** Returns when it is due in its turn. One that is overtaken comes later, behind its own topic's heartbeats too. */
        long send(T value) {
            if (!isUp()) {
                return 0;
            }
            Faults faults = world.faults();
            int delay = faults.strikes(delayed) ? faults.millisUpTo(Faults.STALL_MILLIS) : 0;
            lastDueAt = Math.max(lastDueAt, world.now() + LATENCY_MILLIS + delay);
            long dueAt = lastDueAt;
            if (faults.strikes(reordered)) {
                dueAt += faults.millisUpTo(Faults.UNNOTICED_MILLIS);
                overtakenUntil = Math.max(overtakenUntil, dueAt);
            }
            deliver(value, dueAt, epoch);
            if (faults.strikes(repeated)) {
                deliver(value, lastDueAt + faults.millisUpTo(LATEST_REPEAT_MILLIS), epoch);
            }
            return lastDueAt;
        }

        private void deliver(T value, long dueAt, int sentIn) {
            world.at(dueAt, () -> {
                if (!isUp()) {
                    deliver(value, upAt, sentIn);
                } else if (sentIn == epoch) {
                    readers.forEach(reader -> reader.accept(value));
                }
            });
        }
    }
}
