package dev.rollstream.orchestrator.stream;

import dev.rollstream.orchestrator.engine.Engine;
import dev.rollstream.orchestrator.engine.MalformedEventException;
import dev.rollstream.runtime.DeadLetters;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.UnreadableRecordException;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Feeds one partition's records and wall-clock time to its {@link Engine}. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before anything else.
final class RolloutProcessor implements Processor<String, byte[], String, byte[]> {
    private static final long LONGEST_GATHERING_MILLIS = 2_000;

    /** For all partitions together. */
    private static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 6;

    private final Wiring wiring;
    private final MeterRegistry meters;
    private final DeadLetters deadLetters;
    private ProcessorContext<String, byte[]> context;
    private TopicOutputs outputs;
    private Engine engine;
    private @Nullable Cancellable alarm;
    private long alarmAt;

    /** Going by the last record, or 0 if there has been none since the last tick. */
    private long gatheringMillis;

    RolloutProcessor(Wiring wiring, MeterRegistry meters) {
        this.wiring = wiring;
        this.meters = meters;
        this.deadLetters = new DeadLetters("orchestrator", meters);
    }

    @Override
    public void init(ProcessorContext<String, byte[]> taskContext) {
        wiring.claimStores();
        context = taskContext;
        outputs = new TopicOutputs(context, wiring, meters);
        var storage = new StreamStorage(
                context.getStateStore(RolloutTopology.OBJECTS),
                context.getStateStore(RolloutTopology.ROLLOUTS),
                CACHE_BYTES / wiring.partitions());
        context.<CommitHook>getStateStore(CommitHook.NAME)
                .beforeEachCommit(
                        () -> storage.flush((key, cause) -> engine.fail(key, cause, context.currentSystemTimeMs())));
        // Stream time is committed with the offsets, and heartbeats keep it moving, so it dates an outage at no cost.
        long now = context.currentSystemTimeMs();
        long lastRecordAt = context.currentStreamTimeMs();
        engine = new Engine(storage, outputs, lastRecordAt > 0 ? lastRecordAt : now, now);
        alarm = null;
        setAlarm(0);
    }

    @Override
    public void process(Record<String, byte[]> record) {
        RecordMetadata source = context.recordMetadata().orElseThrow();
        try {
            feed(source.topic(), record);
        } catch (UnreadableRecordException | MalformedEventException e) {
            String cause = String.valueOf(e.getMessage());
            outputs.deadLetter(
                    record.key(),
                    deadLetters.of(source.topic(), source.partition(), source.offset(), record.value(), cause));
        }
        // A decision costs a transaction. Deciding after every event of a backlog would keep the backlog from ever
        // clearing, so the later the events are, the more of them are gathered first.
        long lateMillis = context.currentSystemTimeMs() - record.timestamp();
        gatheringMillis = Math.min(lateMillis / 2, LONGEST_GATHERING_MILLIS);
        setAlarm(gatheringMillis);
    }

    private void feed(String topic, Record<String, byte[]> record)
            throws UnreadableRecordException, MalformedEventException {
        RolloutKey key = Optional.ofNullable(record.key())
                .flatMap(RolloutKey::parse)
                .orElseThrow(() -> new MalformedEventException("the key is not <cluster>/<kind>/<namespace>/<name>"));
        long now = context.currentSystemTimeMs();
        if (topic.equals(wiring.name(Topic.RESULTS))) {
            engine.hear(key, wiring.format(Topic.RESULTS).read(record.value()), now);
            return;
        }
        // The topics of observations share one schema.
        Observation observation = wiring.format(Topic.SERVER_EVENTS).read(record.value());
        ObjectKind kind = observation.getKind();
        if (kind == ObjectKind.UNKNOWN || !topic.equals(wiring.name(Topic.of(kind)))) {
            throw new MalformedEventException("this topic does not carry objects of the kind " + kind);
        }
        engine.observe(key, observation, now);
    }

    /** One punctuation at a time, and only when there is work: every punctuation costs a transaction. */
    private void setAlarm(long notForMillis) {
        long now = context.currentSystemTimeMs();
        long dueAt = Math.max(now + Math.max(1, notForMillis), engine.nextTickAt());
        if (alarm != null && alarmAt <= dueAt) {
            return;
        }
        cancelAlarm();
        alarmAt = dueAt;
        alarm = context.schedule(Duration.ofMillis(dueAt - now), PunctuationType.WALL_CLOCK_TIME, this::ring);
    }

    private void ring(long now) {
        cancelAlarm();
        engine.tick(now);
        outputs.decided();
        outputs.copyEarlierStates();
        // Among many rollouts some timer is always about to end, and its tick would cut the gathering short.
        setAlarm(gatheringMillis);
        gatheringMillis = 0;
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    @Override
    public void close() {
        cancelAlarm();
    }
}
