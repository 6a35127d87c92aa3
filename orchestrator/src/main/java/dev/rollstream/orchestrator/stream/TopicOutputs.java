package dev.rollstream.orchestrator.stream;

import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.orchestrator.engine.RecordSize;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.DeadLetter;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.Pulse;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forwards an engine's records to the topology's sinks. */
final class TopicOutputs implements Outputs {
    private static final Logger LOG = LoggerFactory.getLogger(TopicOutputs.class);

    private final ProcessorContext<String, byte[]> context;
    private final Wiring wiring;
    private final DecisionMeters meters;
    private final StateCopies copies;
    private final Map<RolloutKey, Phase> phases = new HashMap<>();
    private final PulsePartitions pulses;
    private boolean warnedOfAcl;

    TopicOutputs(ProcessorContext<String, byte[]> context, Wiring wiring, MeterRegistry meters) {
        this.context = context;
        this.wiring = wiring;
        this.meters = new DecisionMeters(meters);
        this.copies = new StateCopies(wiring.statesToCopy(context.taskId().partition()));
        this.pulses = new PulsePartitions(context.taskId().partition(), context.currentSystemTimeMs());
    }

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        if (entry.getChange() != null) {
            meters.folded(key, entry.getAt());
        }
        Record<String, byte[]> record = record(key.toString(), encoded(Topic.JOURNAL, entry));
        if (entry.getAnnouncement() != null) {
            record.headers().add(Topic.ANNOUNCEMENT_HEADER, new byte[0]);
        }
        context.forward(record, Topic.JOURNAL.name());
    }

    @Override
    public void command(RolloutKey key, Command command) {
        meters.issued(key, command);
        pulses.commandSent(key.cluster(), context.currentSystemTimeMs());
        // An ingest may be of an earlier release, or not be allowed to read its cluster's own topic.
        boolean forIngest = command.getAction().getChore() == Chore.RESEND_SNAPSHOTS;
        forward(
                forIngest ? Topic.COMMANDS.name() : RolloutTopology.ACTUATOR_COMMANDS,
                key.toString(),
                encoded(Topic.COMMANDS, new CommandMessage(command, null)));
        // Every moment from an event to its command costs Ready servers. A status goes out with its state.
        if (command.getAction().getWriteStatus() == null) {
            context.commit();
        }
    }

    @Override
    public void state(RolloutKey key, @Nullable RolloutState state) {
        send(Topic.STATE, key.toString(), state);
        copies.published(key);
        // New counts can share the next regular commit. In a busy estate they would otherwise cause most transactions.
        Phase before = state == null ? phases.remove(key) : phases.put(key, state.getPhase());
        if (state == null || state.getPhase() != before) {
            context.commit();
        }
    }

    /** A refused write would stop every rollout in the orchestrator, and an unsent one holds only the follower. */
    @Override
    public void event(RolloutKey key, Observation event) {
        if (wiring.mayWrite(Topic.SIGNAL_EVENTS)) {
            send(Topic.SIGNAL_EVENTS, key.toString(), event);
        } else if (!warnedOfAcl) {
            warnedOfAcl = true;
            LOG.error(
                    "spec.after needs Write on {}: grant it, and restart the orchestrator",
                    wiring.name(Topic.SIGNAL_EVENTS));
        }
    }

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {
        int partition = context.taskId().partition();
        Pulse pulse = new Pulse(
                Instant.ofEpochMilli(context.currentSystemTimeMs()),
                partition,
                List.copyOf(staleNamespaces),
                failedFleets.stream().map(RolloutKey::namespacedName).toList(),
                Instant.ofEpochMilli(heardUpTo));
        byte[] value = wiring.format(Topic.COMMANDS).write(new CommandMessage(null, pulse));
        int destination = pulses.next(cluster, context.currentSystemTimeMs());
        forward(
                RolloutTopology.PULSES,
                RolloutKey.heartbeat(cluster, destination).toString(),
                value);
    }

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        meters.failed();
        LOG.error("{}: no decision could be made", key, cause);
    }

    /** Every event so far has been decided on. */
    void decided() {
        meters.decided();
    }

    void copyEarlierStates() {
        copies.takeDue().forEach((key, value) -> forward(Topic.STATE.name(), key.toString(), value.orElse(null)));
    }

    void deadLetter(@Nullable String key, DeadLetter letter) {
        send(Topic.DEAD_LETTERS, key == null || key.length() > RecordSize.LONGEST_KEY ? null : key, letter);
    }

    private <V extends SpecificRecord> void send(Topic<V> topic, @Nullable String key, @Nullable V value) {
        forward(topic.name(), key, value == null ? null : encoded(topic, value));
    }

    private <V extends SpecificRecord> byte[] encoded(Topic<V> topic, V value) {
        return RecordSize.checked(wiring.format(topic).write(value));
    }

    private void forward(String sink, @Nullable String key, byte @Nullable [] value) {
        context.forward(record(key, value), sink);
    }

    private Record<String, byte[]> record(@Nullable String key, byte @Nullable [] value) {
        return new Record<>(key, value, context.currentSystemTimeMs());
    }
}
