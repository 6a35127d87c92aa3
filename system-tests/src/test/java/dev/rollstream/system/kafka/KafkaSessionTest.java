package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.TopicSettings;
import dev.rollstream.schemas.Topic;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKafka.Shared.class)
class KafkaSessionTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final TestKafka kafka;
    private final KafkaSettings settings;

    KafkaSessionTest(TestKafka kafka) {
        this.kafka = kafka;
        this.settings = kafka.newSettings();
    }

    @Test
    void threeServicesThatStartAtOnceShareOneSetOfTopics() throws Exception {
        Callable<String> open = () -> {
            try (var session = KafkaSession.open(settings)) {
                return session.epoch();
            }
        };
        var threads = Executors.newFixedThreadPool(3);
        var epochs = threads.invokeAll(Collections.nCopies(3, open));
        threads.shutdown();

        assertThat(List.of(epochs.get(0).get(), epochs.get(1).get()))
                .containsOnly(epochs.get(2).get());
        assertThat(kafka.admin().listTopics().names().get())
                .containsAll(Topic.ALL.stream().map(settings::name).toList());
        assertThat(configOf(Topic.STATE, "cleanup.policy")).isEqualTo("compact");
    }

    @Test
    void theCountOfExistingTopicsWinsOverTheSetting() throws Exception {
        kafka.create(settings, Topic.ALL, topic -> 1);

        try (var session = KafkaSession.open(settings)) {
            assertThat(session.partitionsOf(Topic.COMMANDS)).hasSize(1);
        }
    }

    @Test
    void refusesTopicsWhoseCountsDiffer() throws Exception {
        create(Topic.STATE, 1);
        create(Topic.COMMANDS, 3);

        assertThatThrownBy(() -> KafkaSession.open(settings))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("1 in " + settings.name(Topic.STATE), "3 in " + settings.name(Topic.COMMANDS));
    }

    @Test
    void refusesTopicsWhoseCountIsNotTheOneThatWasAskedFor() throws Exception {
        create(Topic.STATE, 1);

        assertThatThrownBy(() -> KafkaSession.open(with(new TopicSettings(2, true, OptionalInt.empty(), HOUR, HOUR))))
                .hasMessageStartingWith("--partitions is 2, but the topics have 1");
    }

    @Test
    void refusesAChangelogFromBeforeTheTopicsGrew() throws Exception {
        create(new Topic<>("rollstream-orchestrator-objects-changelog", Topic.STATE.type(), Map.of()), 1);

        try (var session = KafkaSession.open(settings)) {
            assertThatThrownBy(() -> session.changelogsOf(List.of("objects")))
                    .hasMessageContaining("has 1 partitions, but the topics have 2");
        }
    }

    @Test
    void createsTopicsWithTheirOwnRetention() throws Exception {
        KafkaSession.open(with(new TopicSettings(1, false, OptionalInt.empty(), HOUR, HOUR.multipliedBy(2))))
                .close();

        assertThat(Stream.of(Topic.POD_EVENTS, Topic.COMMANDS, Topic.JOURNAL))
                .map(topic -> configOf(topic, "retention.ms"))
                .containsExactly("3600000", "3600000", "7200000");
    }

    @Test
    void aSharedFileCannotWeakenTheClients() {
        var shared = settings.with("acks", "0")
                .with("consumer.isolation.level", "read_uncommitted")
                .with("group.id", "other")
                .with("session.timeout.ms", "45000")
                .with("basic.auth.user.info", "me:secret")
                .with("producer.linger.ms", "7");

        try (var session = KafkaSession.open(shared)) {
            assertThat(session.streamsConfig())
                    .containsOnlyKeys("bootstrap.servers", "producer.linger.ms", "replication.factor");
        }
    }

    @Test
    void namesAnAbsentRegistryWithoutItsPassword() throws Exception {
        var absent = URI.create("http://me:secret@127.0.0.1:" + TestKafka.freePort());
        var wrong = new KafkaSettings(settings.bootstrapServers(), absent, settings.topicPrefix(), 1, Map.of());

        assertThatThrownBy(() -> KafkaSession.open(wrong))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(":" + absent.getPort(), "--schema-registry-url")
                .hasMessageNotContaining("secret");
        assertThat(wrong.toString()).doesNotContain("secret");
    }

    private void create(Topic<?> topic, int partitions) throws Exception {
        kafka.create(settings, List.of(topic), any -> partitions);
    }

    private KafkaSettings with(TopicSettings topics) {
        return new KafkaSettings(
                settings.bootstrapServers(), settings.registryUrl(), settings.topicPrefix(), topics, Map.of());
    }

    private String configOf(Topic<?> topic, String name) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, settings.name(topic));
        return kafka.admin()
                .describeConfigs(List.of(resource))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .get(resource)
                .get(name)
                .value();
    }
}
