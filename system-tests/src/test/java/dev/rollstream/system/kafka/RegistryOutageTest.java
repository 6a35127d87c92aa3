package dev.rollstream.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.cli.TestKafka;
import dev.rollstream.embedded.registry.EmbeddedRegistry;
import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.CommandMessage;
import dev.rollstream.schemas.avro.Pulse;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(TestKafka.Shared.class)
class RegistryOutageTest {
    private static final CommandMessage PULSE =
            new CommandMessage(null, new Pulse(Instant.EPOCH, 1, List.of(), List.of(), Instant.EPOCH));

    private final KafkaSettings shared;

    @TempDir
    Path directory;

    RegistryOutageTest(TestKafka kafka) {
        this.shared = kafka.newSettings();
    }

    @Test
    void aServiceAndAReaderStartWhileTheRegistryIsDown() throws Exception {
        KafkaSettings settings;
        byte[] written;
        byte[] ofAnotherVersion;
        try (var registry = EmbeddedRegistry.start(directory.resolve("schemas.json"), 0)) {
            settings = with(registry.url());
            try (var session = KafkaSession.open(settings)) {
                written = session.format(Topic.COMMANDS).write(PULSE);
                Schema other = new Schema.Parser().parse(Topic.COMMANDS.schema().toString());
                other.addProp("version", "another");
                ofAnotherVersion = written.clone();
                ByteBuffer.wrap(ofAnotherVersion)
                        .putInt(1, settings.registry().register(settings.subject(Topic.COMMANDS), other));
                assertThat(session.format(Topic.COMMANDS).read(ofAnotherVersion))
                        .isEqualTo(PULSE);
            }
        }

        try (var service = KafkaSession.open(settings);
                var reader = KafkaSession.openToRead(settings, Topic.COMMANDS)) {
            assertThat(service.format(Topic.COMMANDS).write(PULSE)).isEqualTo(written);
            assertThat(service.format(Topic.COMMANDS).read(ofAnotherVersion)).isEqualTo(PULSE);
            assertThat(reader.format(Topic.COMMANDS).read(written)).isEqualTo(PULSE);
            // It may be sound, and so must not become a dead letter.
            assertThatThrownBy(() -> service.format(Topic.COMMANDS).read(new byte[] {0, 0, 0, 9, 9}))
                    .isInstanceOf(RegistryException.class);
        }
    }

    @Test
    void aWrongPasswordIsNoOutage() {
        Path file = directory.resolve("schemas.json");
        try (var registry = EmbeddedRegistry.start(file, 0)) {
            KafkaSession.open(with(registry.url())).close();
        }
        try (var registry =
                EmbeddedRegistry.start(file, new InetSocketAddress("127.0.0.1", 0), Optional.of("me:secret"))) {
            assertThatThrownBy(() -> KafkaSession.open(with(registry.url()))).hasMessageContaining("HTTP 401");
        }
    }

    private KafkaSettings with(URI registry) {
        return new KafkaSettings(shared.bootstrapServers(), registry, shared.topicPrefix(), 1, Map.of());
    }
}
