package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.orchestrator.engine.Engine;
import dev.rollstream.orchestrator.engine.MalformedEventException;
import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.virtual.VirtualClock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The real {@link Engine}, in transactions as Kafka Streams runs it: inputs, store writes and outputs commit together. */
final class OrchestratorProcess implements Outputs {
    private static final int COMMIT_MILLIS = 50;
    private static final int LONGEST_DOWNTIME_MILLIS = 60_000;

    private final Surroundings world;
    private final Kafka kafka;
    private final Referee referee;
    private final List<Runnable> inputs = new ArrayList<>();
    private final List<Runnable> outputs = new ArrayList<>();
    private final Map<ObjectKind, Long> heardUpTo = new EnumMap<>(ObjectKind.class);
    private MemoryStorage storage = new MemoryStorage();
    private Engine engine;
    private long upAt;
    private long alarmAt = Long.MAX_VALUE;

    OrchestratorProcess(Surroundings world, Kafka kafka, Referee referee) {
        this.world = world;
        this.kafka = kafka;
        this.referee = referee;
        kafka.events.values().forEach(topic -> topic.read(event -> receive(() -> observe(event))));
        kafka.results.read(result -> receive(() -> engine.hear(SimRollout.KEY, result, world.now())));
    }

    void stopFor(long millis) {
        engine = null;
        storage.abort();
        outputs.clear();
        upAt = Math.max(upAt, world.now() + millis);
        wakeAt(upAt);
    }

    void loseData() {
        stopFor(0);
        inputs.clear();
        storage = new MemoryStorage();
    }

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        outputs.add(referee::journaled);
    }

    @Override
    public void command(RolloutKey key, Command command) {
        var order = new Kafka.Order(
                command, heardUpTo.values().stream().min(Long::compare).orElse(VirtualClock.START));
        outputs.add(() -> {
            referee.issued(command);
            kafka.commands.send(order);
        });
    }

    @Override
    public void state(RolloutKey key, RolloutState state) {
        outputs.add(() -> {
            referee.published(state);
            kafka.states.compute(key, (unused, before) -> state);
        });
    }

    @Override
    public void pulse(String cluster) {
        outputs.add(() -> kafka.pulses.send(new Pulse(world.instant(), 0)));
    }

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        throw cause;
    }

    private void receive(Runnable input) {
        inputs.add(input);
        wakeAt(world.now() + COMMIT_MILLIS);
    }

    private void observe(Outgoing event) {
        Observation value = event.value();
        if (value.getHeartbeat()) {
            heardUpTo.merge(value.getKind(), value.getAt().toEpochMilli(), Math::max);
        }
        try {
            engine.observe(event.key(), value, world.now());
        } catch (MalformedEventException e) {
            throw new IllegalStateException("ingest sent what the orchestrator refuses", e);
        }
    }

    private void wakeAt(long time) {
        long dueAt = Math.max(time, upAt);
        if (dueAt < alarmAt) {
            alarmAt = dueAt;
            world.at(dueAt, () -> {
                if (alarmAt == dueAt) {
                    alarmAt = Long.MAX_VALUE;
                    transact();
                }
            });
        }
    }

    private void transact() {
        if (world.now() < upAt) {
            wakeAt(upAt);
            return;
        }
        if (engine == null) {
            engine = new Engine(storage, this, world.now());
        }
        for (Runnable input : inputs) {
            input.run();
            // A poll can end after any record, so a decision may see half of a burst.
            if (world.random().nextInt(inputs.size() + 8) == 0) {
                engine.tick(world.now());
            }
        }
        engine.tick(world.now());
        if (world.faults().strikes(Fault.ORCHESTRATOR_CRASHED)) {
            stopFor(world.faults().millisUpTo(LONGEST_DOWNTIME_MILLIS));
            return;
        }
        storage.commit();
        inputs.clear();
        outputs.forEach(Runnable::run);
        outputs.clear();
        wakeAt(Math.max(world.now() + COMMIT_MILLIS, engine.nextTickAt()));
    }
}
