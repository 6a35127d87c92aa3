package dev.rollstream.orchestrator.stream;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * One processor between all inputs and all outputs. Every topic is keyed by rollout, so there is no repartition, and an
 * event reaches its commands in a single transaction. Values cross it as bytes, so that one that cannot be read becomes a
 * dead letter in that same transaction.
 */
public final class RolloutTopology {
    public static final String OBJECTS = "objects";
    public static final String ROLLOUTS = "rollouts";
    static final String ACTUATOR_COMMANDS = "actuator-commands";
    static final String PULSES = "pulses";

    private static final String INPUTS = "inputs";
    private static final String PROCESSOR = "rollouts-processor";

    private RolloutTopology() {}

    public static Topology build(Wiring wiring, MeterRegistry meters) {
        var keys = Serdes.String();
        var values = Serdes.ByteArray();
        String[] inputs = Stream.concat(
                        Topic.OBSERVED.stream().map(Topic::of),
                        Stream.of(Topic.GROUP_EVENTS, Topic.SIGNAL_EVENTS, Topic.RESULTS))
                .map(wiring::name)
                .toArray(String[]::new);
        Topology topology = new Topology()
                // The default extractor stops everything at a record with no timestamp, and only wall-clock time is
                // used.
                .addSource(
                        AutoOffsetReset.earliest(),
                        INPUTS,
                        (record, partitionTime) -> Math.max(0, record.timestamp()),
                        keys.deserializer(),
                        values.deserializer(),
                        inputs)
                .addProcessor(PROCESSOR, () -> new RolloutProcessor(wiring, meters), INPUTS)
                .addStateStore(store(OBJECTS), PROCESSOR)
                .addStateStore(store(ROLLOUTS), PROCESSOR)
                .addStateStore(CommitHook.builder(), PROCESSOR);
        for (Topic<?> topic :
                List.of(Topic.COMMANDS, Topic.STATE, Topic.JOURNAL, Topic.DEAD_LETTERS, Topic.SIGNAL_EVENTS)) {
            topology.addSink(topic.name(), wiring.name(topic), keys.serializer(), values.serializer(), PROCESSOR);
        }
        TopicNameExtractor<String, byte[]> ofItsCluster =
                (key, value, context) -> wiring.commandTopic(key.substring(0, key.indexOf('/')));
        topology.addSink(ACTUATOR_COMMANDS, ofItsCluster, keys.serializer(), values.serializer(), PROCESSOR);
        return topology.addSink(
                PULSES, ofItsCluster, keys.serializer(), values.serializer(), pulsePartitioner(), PROCESSOR);
    }

    /** A pulse's key names its partition. */
    private static StreamPartitioner<String, byte[]> pulsePartitioner() {
        return (topic, key, value, partitions) ->
                RolloutKey.parse(key).map(pulse -> Set.of(Integer.parseInt(pulse.name())));
    }

    /** Uncached: an object seldom changes twice in a transaction, and summaries are written as it ends. */
    private static StoreBuilder<KeyValueStore<String, byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray());
    }
}
