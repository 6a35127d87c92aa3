package dev.rollstream.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class KafkaOptionsTest {
    @Test
    void readsAConfigFileAsWindowsSavesIt(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("kafka"), "\uFEFFsecurity.protocol=SSL\r\nclient.id=a\r\n");

        KafkaOptions options = CommandLine.populateCommand(new KafkaOptions(), "--kafka-config", file.toString());

        assertThat(options.settings(1).clientProperties())
                .isEqualTo(Map.of("security.protocol", "SSL", "client.id", "a"));
    }
}
