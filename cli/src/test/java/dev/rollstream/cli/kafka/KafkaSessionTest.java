package dev.rollstream.cli.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Topic;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKafka.Shared.class)
class KafkaSessionTest {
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
        var state = new ConfigResource(ConfigResource.Type.TOPIC, settings.name(Topic.STATE));
        var config = kafka.admin().describeConfigs(List.of(state)).all().get().get(state);
        assertThat(config.get("cleanup.policy").value()).isEqualTo("compact");
    }

    @Test
    void theCountOfExistingTopicsWinsOverTheSetting() throws Exception {
        create(Topic.STATE, 1);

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
        kafka.admin()
                .createTopics(List.of(new NewTopic(settings.name(topic), partitions, (short) 1)))
                .all()
                .get();
        await().until(() -> kafka.admin().listTopics().names().get().contains(settings.name(topic)));
    }
}
