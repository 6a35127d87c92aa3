package dev.rollstream.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.embedded.broker.EmbeddedBroker;
import dev.rollstream.embedded.registry.EmbeddedRegistry;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.metadata.storage.Formatter;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Kafka of three brokers that come up one by one, and refuse settings as {@link HostedPolicy} does. */
class ThreeBrokersIT {
    private static final ConditionFactory WAIT = Awaitility.await().atMost(Duration.ofMinutes(2));
    private static final String CLUSTER_ID = Uuid.randomUuid().toString();
    private static final List<EmbeddedBroker> BROKERS = new ArrayList<>();
    private static final Map<String, Object> QUORUM = new HashMap<>();

    @TempDir
    static Path directory;

    private static EmbeddedRegistry registry;
    private static Admin admin;
    private static String withOneBrokerUp;

    @BeforeAll
    static void start() throws Exception {
        registry = EmbeddedRegistry.start(directory.resolve("schemas.json"), 0);
        startBroker(1);
        admin = Admin.create(
                Map.<String, Object>of("bootstrap.servers", BROKERS.get(0).bootstrapServers()));
        withOneBrokerUp = String.valueOf(Assertions.catchThrowable(
                () -> KafkaSession.open(settings("early-")).close()));
        startBroker(2);
        startBroker(3);
        WAIT.until(() -> admin.describeCluster().nodes().get().size() == 3);
    }

    @AfterAll
    static void stop() {
        admin.close();
        BROKERS.subList(1, BROKERS.size()).parallelStream().forEach(EmbeddedBroker::close);
        BROKERS.get(0).close();
        registry.close();
    }

    @Test
    void aFirstStartWaitsForTheBrokersThatAreMissing() throws Exception {
        assertThat(withOneBrokerUp).contains("SetupException", "start the brokers");

        KafkaSession.open(settings("early-")).close();

        assertThat(replicasOf("early-rollout-journal")).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "confluent-, cleanup.policy min.insync.replicas,",
        "serverless-, cleanup.policy, uncompressed",
        "express-, cleanup.policy, uncompressed",
        "own-, cleanup.policy min.insync.replicas segment.bytes segment.ms, uncompressed"
    })
    void theOrchestratorRunsWithTheSettingsThatTheHostTakes(String prefix, String taken, String codec)
            throws Exception {
        try (var orchestrator =
                new Orchestrator(settings(prefix), directory.resolve(prefix), null, new SimpleMeterRegistry())) {
            orchestrator.start();
            WAIT.until(() -> orchestrator.whyNotReady().isEmpty());
        }

        for (String topic : List.of("rollout-state", "rollstream-orchestrator-rollouts-changelog")) {
            Map<String, String> own = new HashMap<>(ownSettingsOf(prefix + topic));
            assertThat(own.remove("compression.type")).isEqualTo(topic.equals("rollout-state") ? codec : null);
            assertThat(own).containsOnlyKeys(taken.split(" ", -1)).containsEntry("cleanup.policy", "compact");
            assertThat(replicasOf(prefix + topic)).isEqualTo(3);
        }
        assertThat(ownSettingsOf(prefix + "rollout-journal")).containsEntry("retention.ms", "2592000000");
    }

    @Test
    void aSettingThatCorrectnessNeedsIsNeverLeftOut() {
        assertThatThrownBy(() -> KafkaSession.open(settings("strict-")))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("retention.ms cannot be set", "create the topics beforehand");
    }

    private static KafkaSettings settings(String prefix) {
        return new KafkaSettings(BROKERS.get(0).bootstrapServers(), registry.url(), prefix, 1, Map.of());
    }

    private static int replicasOf(String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .values()
                .iterator()
                .next()
                .partitions()
                .get(0)
                .replicas()
                .size();
    }

    private static Map<String, String> ownSettingsOf(String topic) throws Exception {
        return admin
                .describeConfigs(List.of(new ConfigResource(ConfigResource.Type.TOPIC, topic)))
                .all()
                .get()
                .values()
                .stream()
                .flatMap(config -> config.entries().stream())
                .filter(entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }

    /** The first is the controller too. */
    private static void startBroker(int id) throws Exception {
        Path data = directory.resolve("broker-" + id);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(id)
                .setClusterId(CLUSTER_ID)
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(data.toString())
                .addDirectory(data.toString())
                .run();
        BROKERS.add(EmbeddedBroker.start(data, 0, config -> {
            config.put("node.id", id);
            config.put("create.topic.policy.class.name", HostedPolicy.class.getName());
            config.put("transaction.state.log.replication.factor", (short) 3);
            config.put("broker.session.timeout.ms", 30_000);
            config.put("controlled.shutdown.enable", false);
            config.compute("controller.quorum.voters", (name, own) -> QUORUM.computeIfAbsent(name, first -> own));
            if (id > 1) {
                config.put("process.roles", "broker");
                config.put("listeners", config.get("advertised.listeners"));
            }
        }));
    }
}
