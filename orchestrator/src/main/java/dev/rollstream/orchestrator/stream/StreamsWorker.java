package dev.rollstream.orchestrator.stream;

import dev.rollstream.runtime.ClientDefaults;
import dev.rollstream.runtime.CommandTopics;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSupervisor;
import dev.rollstream.runtime.StateRewriter;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.WireFormat;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.zip.Deflater;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** The topology, running on one Kafka session. */
public final class StreamsWorker implements KafkaSupervisor.Worker {
    private static final Duration CLOSING_TIME = Duration.ofSeconds(8);

    private final StateRewriter rewriter;
    private final KafkaStreams streams;
    private volatile @Nullable Throwable failure;

    public StreamsWorker(
            KafkaSession session,
            StoreVersions versions,
            Path stateDir,
            @Nullable String instanceId,
            MeterRegistry meters) {
        rewriter = new StateRewriter(session);
        streams = new KafkaStreams(
                RolloutTopology.build(wiring(session, versions), meters),
                new StreamsConfig(config(session, stateDir, instanceId)),
                new StreamsClients());
        streams.setUncaughtExceptionHandler(cause -> {
            failure = cause;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public Optional<String> whyNotReady() {
        KafkaStreams.State state = streams.state();
        return state == KafkaStreams.State.RUNNING ? Optional.empty() : Optional.of("Kafka Streams is " + state);
    }

    /** By default it would stay in its group, and nobody would decide for its partitions until its session ran out. */
    @Override
    public void close() {
        try (rewriter) {
            streams.close(CloseOptions.timeout(CLOSING_TIME)
                    .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }
    }

    private Map<String, Object> config(KafkaSession session, Path stateDir, @Nullable String instanceId) {
        Map<String, Object> config = ClientDefaults.config();
        // The processor asks for a commit whenever someone waits for one. The interval is for the journal and for
        // counts.
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 500);
        // A transaction's first batch is often sent back to wait for the last commit. Batches behind it would fail.
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
        config.put(StreamsConfig.POLL_MS_CONFIG, 10);
        // Nothing is seen before its commit, which sends what has lingered.
        config.put(ProducerConfig.LINGER_MS_CONFIG, 100);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 64 * 1024);
        // Any order of topics ends the same, so none waits for another.
        config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedStoreMemory.class);
        config.put(StreamsConfig.RETRY_BACKOFF_MS_CONFIG, 10);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        // Another orchestrator should take over before the actuators' lifeline has to.
        config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 7_000);
        config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
        config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
        // By default a new orchestrator gets a share of the partitions only after ten minutes, and then two at a time.
        config.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 200_000);
        config.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        config.put(StreamsConfig.MAX_WARMUP_REPLICAS_CONFIG, 12);
        config.put(ProducerConfig.COMPRESSION_GZIP_LEVEL_CONFIG, Deflater.BEST_SPEED);
        config.putAll(session.streamsConfig());
        if (rewriter.codec().isTheProducers()) {
            config.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "gzip");
        }
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, session.settings().orchestratorGroup());
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        if (instanceId != null) {
            config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, instanceId);
        }
        return config;
    }

    private Wiring wiring(KafkaSession session, StoreVersions versions) {
        CommandTopics commandTopics = session.commandTopics();
        return new Wiring() {
            @Override
            public int partitions() {
                return session.partitions();
            }

            @Override
            public String commandTopic(String cluster) {
                return commandTopics.toWrite(cluster);
            }

            @Override
            public void claimStores() {
                versions.claim();
            }

            @Override
            public CompletableFuture<Map<RolloutKey, Optional<byte[]>>> statesToCopy(int partition) {
                return rewriter.begin(partition);
            }

            @Override
            public boolean mayWrite(Topic<?> topic) {
                return session.mayWrite(topic);
            }

            @Override
            public String name(Topic<?> topic) {
                return session.name(topic);
            }

            @Override
            public <V extends SpecificRecord> WireFormat<V> format(Topic<V> topic) {
                return session.format(topic);
            }
        };
    }
}
