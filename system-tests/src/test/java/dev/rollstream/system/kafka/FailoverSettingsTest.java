package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.orchestrator.Orchestrator;
import dev.rollstream.runtime.ClientDefaults;
import dev.rollstream.runtime.KafkaSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The parts of BrokerLossIT that one broker can show. */
@ExtendWith(TestKafka.Shared.class)
class FailoverSettingsTest {
    @Test
    void aProducerGivesUpOnASilentBrokerBeforeKafkasOwnThirtySeconds() throws Exception {
        try (var silent = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"))) {
            Map<String, Object> config = ClientDefaults.config();
            config.put("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort());
            var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
            try (Socket client = silent.accept()) {
                client.setSoTimeout(25_000);

                assertThat(client.getInputStream().readAllBytes())
                        .as("its request, up to the end of the connection")
                        .isNotEmpty();
            } finally {
                producer.close(Duration.ZERO);
            }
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
