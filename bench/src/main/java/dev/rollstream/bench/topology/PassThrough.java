package dev.rollstream.bench.topology;

import dev.rollstream.bench.lab.Collector;
import dev.rollstream.bench.lab.Installation;
import dev.rollstream.bench.lab.Program;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.Topic;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** The baseline: Kafka Streams with exactly_once_v2 and lz4, which writes each record to a store and sends it on unread. */
public final class PassThrough extends ContextualProcessor<String, byte[], String, byte[]> {
    private static final String STORE = "objects";
    /** The store has as many keys as the estate has servers. */
    private static final int KEYS_PER_ROLLOUT = 100;

    /** It takes the orchestrator's place: it reads the topics of servers and pods, and writes to that of the journal. */
    public static Program start(Installation installation) throws IOException {
        KafkaSession session = installation.session();
        return installation.start(
                "streams",
                Collector.of("orchestrator"),
                PassThrough.class,
                List.of(
                        session.settings().bootstrapServers(),
                        installation.group(),
                        installation.stateDirectory("streams").toString(),
                        session.name(Topic.SERVER_EVENTS),
                        session.name(Topic.POD_EVENTS),
                        session.name(Topic.JOURNAL)));
    }

    public static void main(String[] arguments) {
        var keys = Serdes.String();
        var values = Serdes.ByteArray();
        Topology topology = new Topology()
                .addSource("in", keys.deserializer(), values.deserializer(), arguments[3], arguments[4])
                .addProcessor("pass", PassThrough::new, "in")
                .addStateStore(Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(STORE), keys, values), "pass")
                .addSink("out", arguments[5], keys.serializer(), values.serializer(), "pass");
        new KafkaStreams(
                        topology,
                        new StreamsConfig(Map.of(
                                StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, arguments[0],
                                StreamsConfig.APPLICATION_ID_CONFIG, arguments[1],
                                StreamsConfig.STATE_DIR_CONFIG, arguments[2],
                                StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2,
                                ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4")))
                .start();
    }

    private final Map<String, Integer> counts = new HashMap<>();

    @Override
    public void process(Record<String, byte[]> record) {
        KeyValueStore<String, byte[]> store = context().getStateStore(STORE);
        store.put(record.key() + "/" + counts.merge(record.key(), 1, Integer::sum) % KEYS_PER_ROLLOUT, record.value());
        context().forward(record);
    }
}
