package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.orchestrator.engine.Engine;
import dev.rollstream.orchestrator.engine.MalformedEventException;
import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The real {@link Engine}, in transactions as Kafka Streams runs it: inputs, store writes and outputs commit together. */
final class OrchestratorProcess implements Outputs {
    private static final int COMMIT_MILLIS = 50;
    private static final int LONGEST_DOWNTIME_MILLIS = 60_000;
    private static final String INJECTED = "the decision cannot be recorded";

    private final Surroundings world;
    private final Kafka kafka;
    private final Referee referee;
    private final Horizon horizon;
    private final List<Runnable> inputs = new ArrayList<>();
    private final List<Runnable> outputs = new ArrayList<>();
    private final List<Consumer<JournalEntry>> journalReaders = new ArrayList<>();
    private MemoryStorage storage = new MemoryStorage();
    private Engine engine;
    private Horizon.Sight sight = Horizon.Sight.NONE;
    private Horizon.Sight committedSight = sight;
    private long committedAt = Long.MAX_VALUE;
    private long upAt;
    private long failsUntil;
    private long failedAsOf = Long.MAX_VALUE;
    private long alarmAt = Long.MAX_VALUE;
    private Outputs route = this;
    private BiConsumer<RolloutKey, Observation> otherPartitions = (key, event) -> {};

    OrchestratorProcess(Surroundings world, Kafka kafka, Referee referee, Horizon horizon) {
        this.world = world;
        this.kafka = kafka;
        this.referee = referee;
        this.horizon = horizon;
        kafka.events
                .values()
                .forEach(topic -> topic.read(event -> {
                    Horizon.Sight next = horizon.after(event.value(), topic.overtakenUntil());
                    receive(() -> observe(event, next));
                }));
        kafka.results.read(result -> receive(() -> engine.hear(SimRollout.KEY, result, world.now())));
    }

    void stopFor(long millis) {
        engine = null;
        storage.abort();
        sight = committedSight;
        outputs.clear();
        upAt = Math.max(upAt, world.now() + millis);
        wakeAt(upAt);
    }

    void loseData() {
        stopFor(0);
        inputs.clear();
        storage = new MemoryStorage();
    }

    /** Each decision that changes anything throws as it is journaled, as one that is too large for Kafka does. */
    void failDecisionsFor(long millis) {
        failsUntil = world.now() + millis;
    }

    boolean failsDecisions() {
        return world.now() < failsUntil;
    }

    /** Call it before the first event. */
    void routeOutputsTo(Outputs other) {
        route = other;
    }

    void sendEventsTo(BiConsumer<RolloutKey, Observation> reader) {
        otherPartitions = reader;
    }

    void hear(RolloutKey key, CommandResult result) {
        receive(() -> engine.hear(key, result, world.now()));
    }

    /** It is given what is committed. */
    void readJournal(Consumer<JournalEntry> reader) {
        journalReaders.add(reader);
    }

    void onCommit(Runnable output) {
        outputs.add(output);
    }

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        if (failsDecisions() && entry.getDecision() != null && entry.getFailure() == null) {
            failedAsOf = Math.min(failedAsOf, sight.asOf());
            throw new IllegalStateException(INJECTED);
        }
        if (failedAsOf != Long.MAX_VALUE && entry.getCheckpoint() != null) {
            horizon.summaryRebuilt(failedAsOf);
            outputs.add(() -> failedAsOf = failsDecisions() ? failedAsOf : Long.MAX_VALUE);
        }
        outputs.add(() -> referee.journaled(key, entry));
        journalReaders.forEach(reader -> outputs.add(() -> reader.accept(entry)));
    }

    @Override
    public void command(RolloutKey key, Command command) {
        if (key.isNativeFleet()) {
            // No actuator serves it here, so its requests end in the transcript.
            return;
        }
        var order = new Kafka.Order(command, sight.asOf());
        outputs.add(() -> {
            referee.issued(command);
            kafka.commands.send(order);
        });
    }

    @Override
    public void state(RolloutKey key, RolloutState state) {
        Horizon.Sight decidedOn = sight;
        outputs.add(() -> {
            if (key.isFleet()) {
                referee.published(state, decidedOn);
            }
            kafka.states.compute(key, (unused, before) -> state);
        });
    }

    @Override
    public void event(RolloutKey key, Observation event) {
        outputs.add(() -> otherPartitions.accept(key, event));
    }

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {
        List<String> failed =
                failedFleets.stream().map(RolloutKey::namespacedName).toList();
        outputs.add(() -> kafka.pulses.send(
                new Pulse(world.instant(), 0, List.copyOf(staleNamespaces), failed, Instant.ofEpochMilli(heardUpTo))));
    }

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        if (!INJECTED.equals(cause.getMessage())) {
            throw cause;
        }
    }

    private void receive(Runnable input) {
        inputs.add(input);
        wakeAt(world.now() + COMMIT_MILLIS);
    }

    private void observe(Outgoing event, Horizon.Sight next) {
        sight = next;
        try {
            engine.observe(event.key(), event.value(), world.now());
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
            var transcribed = new TranscribedOutputs(world.transcript(), route);
            engine = new Engine(storage, transcribed, Math.min(committedAt, world.now()), world.now());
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
        committedAt = world.now();
        committedSight = sight;
        referee.truth().placement().decidedOnViewAsOf(sight.asOf());
        inputs.clear();
        outputs.forEach(Runnable::run);
        outputs.clear();
        wakeAt(Math.max(world.now() + COMMIT_MILLIS, engine.nextTickAt()));
    }
}
