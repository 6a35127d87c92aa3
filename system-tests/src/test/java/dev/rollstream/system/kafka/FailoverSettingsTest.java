package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.TopicAdmin;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The parts of BrokerLossIT that one broker can show. */
@ExtendWith(TestKafka.Shared.class)
class FailoverSettingsTest {
    @Test
    void aStartGetsPastABootstrapServerThatIsSilent(TestKafka kafka) throws Exception {
        KafkaSettings sound = kafka.newSettings();
        try (var silent = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0))) {
            silent.configureBlocking(false);
            String both =
                    sound.bootstrapServers() + ",127.0.0.1:" + silent.socket().getLocalPort();
            var settings = new KafkaSettings(both, sound.registryUrl(), sound.topicPrefix(), 1, Map.of());

            // A client begins with either.
            SocketChannel tried;
            do {
                try (var admin = new TopicAdmin(settings)) {
                    assertThat(admin.brokers()).isOne();
                }
                tried = silent.accept();
            } while (tried == null);
            tried.close();
        }
    }

    @Test
    void anOrchestratorThatStopsHandsItsPartitionsOver(TestKafka kafka, @TempDir Path directory) throws Exception {
        // So that it is not the timeout that empties the group.
        KafkaSettings settings = kafka.newSettings().with("consumer.session.timeout.ms", "600000");
        try (var orchestrator = new Orchestrator(settings, directory, "static", new SimpleMeterRegistry())) {
            orchestrator.start();
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> orchestrator.whyNotReady().isEmpty());
        }

        String group = settings.orchestratorGroup();
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(kafka.admin()
                                .describeConsumerGroups(List.of(group))
                                .all()
                                .get()
                                .get(group)
                                .members())
                        .isEmpty());
    }
}
