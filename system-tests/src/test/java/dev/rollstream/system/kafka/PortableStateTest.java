package dev.rollstream.system.kafka;

import static dev.rollstream.system.kafka.Batches.PORTABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.Invocation;
import dev.rollstream.cli.TestKafka;
import dev.rollstream.cli.status.States;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.StateReader;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.record.CompressionType;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** rollout-state is for other people's programs, some of which can decode only gzip. */
@ExtendWith(TestKafka.Shared.class)
class PortableStateTest {
    private static final ConditionFactory WAIT = Awaitility.await().atMost(Duration.ofMinutes(1));
    private static final RolloutState GAME = States.of("default", "game");

    @TempDir
    Path stateDir;

    private TestKafka kafka;
    private KafkaSettings settings;
    private ConfigResource topic;

    @BeforeEach
    void chooseTopics(TestKafka shared) {
        kafka = shared;
        settings = kafka.newSettings();
        topic = new ConfigResource(ConfigResource.Type.TOPIC, settings.name(Topic.STATE));
    }

    @Test
    void aNewTopicIsPortableWhateverIsWrittenToIt() throws Exception {
        try (var session = KafkaSession.open(settings.with("compression.type", "lz4"))) {
            States.publish(session, GAME);
        }

        assertThat(codecs()).containsExactly(CompressionType.NONE);
    }

    @Test
    void anEarlierVersionsBatchesGoAndEveryRolloutKeepsItsLastWord() throws Exception {
        kafka.create(settings, Topic.ALL, any -> 2);
        var complete = States.of("default", "game");
        complete.setPhase(Phase.Complete);
        var lobby = States.of("default", "lobby");
        var gone = States.of("default", "gone");
        try (var earlier = KafkaSession.open(settings.with("compression.type", "lz4"));
                var killed = earlier.producer(Map.of("transactional.id", topic.name()))) {
            States.publish(earlier, GAME, lobby, gone, complete);
            States.publish(earlier, States.key(gone).toString(), null);
            States.publish(earlier, States.key(lobby).toString(), new byte[] {1, 2, 3});
            killed.initTransactions();
            killed.beginTransaction();
            killed.send(new ProducerRecord<>(topic.name(), States.key(GAME).toString(), null))
                    .get();
            assertThat(codecs()).containsExactly(CompressionType.LZ4);

            // A file of properties that other programs share may well name a codec.
            try (var orchestrator = orchestrator(settings.with("producer.compression.type", "zstd"))) {
                orchestrator.start();
                WAIT.until(() -> orchestrator.whyNotReady().isEmpty());
                killed.abortTransaction();

                WAIT.ignoreExceptions().untilAsserted(() -> {
                    assertThat(codecs()).isSubsetOf(PORTABLE);
                    assertThat(setting("cleanup.policy")).isEqualTo("compact");
                });
            }
        }

        assertThat(everyChange(3))
                .containsExactlyInAnyOrder(
                        new StateReader.Change(States.key(GAME), Optional.of(complete)),
                        new StateReader.Change(States.key(lobby), Optional.of(lobby)),
                        new StateReader.Change(States.key(gone), Optional.empty()));
    }

    /** The other services start while the orchestrator has that policy in force. */
    @Test
    void aPolicyThatOnlyAllowsDeletionLosesNothing() throws Exception {
        KafkaSession.open(settings).close();
        set("retention.ms", "-1");
        set("cleanup.policy", "compact,delete");
        assertThat(doctor()).noneMatch(line -> line.contains("loses records"));

        set("retention.bytes", "1000000");
        assertThat(doctor()).anyMatch(line -> line.contains("loses records"));
    }

    @Test
    void doctorSaysWhenKafkaItselfCompressesWithAnotherCodec() throws Exception {
        KafkaSession.open(settings).close();
        assertThat(doctor()).noneMatch(line -> line.contains("compression.type"));

        set("compression.type", "zstd");
        assertThat(doctor()).anyMatch(line -> line.matches("(?i)warn .*compression.type=zstd.*uncompressed.*"));
    }

    private Orchestrator orchestrator(KafkaSettings own) {
        return new Orchestrator(own, stateDir, null, new SimpleMeterRegistry());
    }

    private List<CompressionType> codecs() throws Exception {
        return List.copyOf(Batches.codecs(settings.bootstrapServers(), topic.name()));
    }

    private List<StateReader.Change> everyChange(int atLeast) {
        List<StateReader.Change> changes = new ArrayList<>();
        try (var session = KafkaSession.openToRead(settings, Topic.STATE);
                var reader = new StateReader(session)) {
            WAIT.pollInSameThread().until(() -> {
                changes.addAll(reader.poll(Duration.ofMillis(100)));
                return changes.stream().map(StateReader.Change::key).distinct().count() >= atLeast;
            });
        }
        return changes.stream().distinct().toList();
    }

    private String setting(String name) throws Exception {
        return kafka.admin()
                .describeConfigs(List.of(topic))
                .all()
                .get()
                .get(topic)
                .get(name)
                .value();
    }

    private void set(String name, String value) throws Exception {
        var change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        kafka.admin()
                .incrementalAlterConfigs(Map.of(topic, List.of(change)))
                .all()
                .get();
        WAIT.until(() -> setting(name).equals(value));
    }

    private List<String> doctor() {
        return Invocation.of(
                        "doctor",
                        "--service=orchestrator",
                        "--bootstrap-servers=" + settings.bootstrapServers(),
                        "--schema-registry-url=" + settings.registryUrl(),
                        "--topic-prefix=" + settings.topicPrefix())
                .out();
    }
}
