package dev.rollstream.schemas;

import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DeadLetter;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A Kafka topic and the type of its values.
 *
 * @param name the name before any prefix
 * @param config the settings that the topic needs, unless the flags say otherwise
 */
public record Topic<V extends SpecificRecord>(String name, Class<V> type, Map<String, String> config) {
    public static final Duration EVENT_RETENTION = Duration.ofDays(1);
    public static final Duration JOURNAL_RETENTION = Duration.ofDays(30);
    public static final Map<String, String> COMPACTED =
            Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);

    /** On each record of the journal whose entry has an announcement. */
    public static final String ANNOUNCEMENT_HEADER = "announcement";

    private static final Map<String, String> SHORT_LIVED = keptFor(EVENT_RETENTION);
    private static final Map<String, String> AUDITED = keptFor(JOURNAL_RETENTION);

    public static final Topic<Observation> ROLLOUT_EVENTS = observations("rollout-events");
    public static final Topic<Observation> SET_EVENTS = observations("gameserverset-events");
    public static final Topic<Observation> SERVER_EVENTS = observations("gameserver-events");
    public static final Topic<Observation> POD_EVENTS = observations("pod-events");
    public static final Topic<Observation> NODE_EVENTS = observations("node-events");
    public static final Topic<Observation> GROUP_EVENTS = observations("asg-events");
    public static final Topic<Observation> SIGNAL_EVENTS = observations("signal-events");
    public static final Topic<CommandMessage> COMMANDS =
            new Topic<>("rollout-commands", CommandMessage.class, SHORT_LIVED);
    public static final Topic<CommandResult> RESULTS = new Topic<>("command-results", CommandResult.class, SHORT_LIVED);
    public static final Topic<RolloutState> STATE = new Topic<>("rollout-state", RolloutState.class, COMPACTED);
    public static final Topic<JournalEntry> JOURNAL = new Topic<>("rollout-journal", JournalEntry.class, AUDITED);
    public static final Topic<DeadLetter> DEAD_LETTERS = new Topic<>("dead-letters", DeadLetter.class, AUDITED);

    public static final List<Topic<?>> ALL = List.of(
            ROLLOUT_EVENTS,
            SET_EVENTS,
            SERVER_EVENTS,
            POD_EVENTS,
            NODE_EVENTS,
            GROUP_EVENTS,
            SIGNAL_EVENTS,
            COMMANDS,
            RESULTS,
            STATE,
            JOURNAL,
            DEAD_LETTERS);

    /** The kinds that ingest watches, and sends snapshots and heartbeats of. Groups and signals are polled instead. */
    public static final List<ObjectKind> OBSERVED =
            List.of(ObjectKind.ROLLOUT, ObjectKind.SET, ObjectKind.SERVER, ObjectKind.POD, ObjectKind.NODE);

    /** Parsing one takes a while, so a command pays only for the topics that it reads. */
    public Schema schema() {
        return AvroTypes.schema(type);
    }

    /** The topic that carries objects of this kind. */
    public static Topic<Observation> of(ObjectKind kind) {
        return switch (kind) {
            case ROLLOUT -> ROLLOUT_EVENTS;
            case SET -> SET_EVENTS;
            case SERVER -> SERVER_EVENTS;
            case POD -> POD_EVENTS;
            case NODE -> NODE_EVENTS;
            case GROUP -> GROUP_EVENTS;
            case SIGNAL -> SIGNAL_EVENTS;
            case UNKNOWN -> throw new IllegalArgumentException("no topic carries objects of an unknown kind");
        };
    }

    private static Topic<Observation> observations(String name) {
        return new Topic<>(name, Observation.class, SHORT_LIVED);
    }

    private static Map<String, String> keptFor(Duration retention) {
        return Map.of(TopicConfig.RETENTION_MS_CONFIG, Long.toString(retention.toMillis()));
    }
}
