package dev.rollstream.cli.options;

import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where Kafka and the registry are. The defaults find a local standalone or broker. */
public final class KafkaOptions {
    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            converter = Checked.BootstrapServers.class,
            description = "Kafka's brokers, divided by commas. Default: ${DEFAULT-VALUE}.")
    private String bootstrapServers = "127.0.0.1:" + EmbeddedOptions.KAFKA_PORT;

    @Option(
            names = "--schema-registry-url",
            paramLabel = "URL",
            defaultValue = "${env:ROLLSTREAM_SCHEMA_REGISTRY_URL}",
            converter = RegistryUrl.class,
            description = "May hold user:password@ and a base path. Default: ROLLSTREAM_SCHEMA_REGISTRY_URL,"
                    + " or http://127.0.0.1:" + EmbeddedOptions.REGISTRY_PORT + ".")
    private @Nullable URI registryUrl;

    @Option(
            names = "--topic-prefix",
            paramLabel = "PREFIX",
            converter = Checked.TopicPrefix.class,
            description = "Goes before every topic's name.")
    private String topicPrefix = "";

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Properties for every Kafka client, such as those of TLS and SASL.")
    private @Nullable Path configFile;

    public KafkaSettings settings(int partitions) {
        URI registry =
                registryUrl == null ? URI.create("http://127.0.0.1:" + EmbeddedOptions.REGISTRY_PORT) : registryUrl;
        return new KafkaSettings(
                bootstrapServers, registry, topicPrefix, partitions, configFile == null ? Map.of() : read(configFile));
    }

    private static Map<String, String> read(Path file) {
        var properties = new Properties();
        try {
            // A byte order mark would become part of the first key, and that setting would silently be lost.
            properties.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
        } catch (IOException | IllegalArgumentException e) {
            throw new SetupException(
                    "cannot read %s (%s): give --kafka-config a file of Java properties"
                            .formatted(file, e.getClass().getSimpleName()),
                    e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }

    /** Its refusal does not repeat the text, which can hold a password. */
    static final class RegistryUrl implements ITypeConverter<URI> {
        private static final String EXPECTED =
                "expected http[s]://[user:password@]host[:port][/path], with the password percent-encoded";

        @Override
        public URI convert(String text) {
            try {
                var url = new URI(text);
                boolean http = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
                if (!http || url.getHost() == null || url.getPort() > 65_535) {
                    throw new TypeConversionException(EXPECTED);
                }
                return url;
            } catch (URISyntaxException e) {
                throw new TypeConversionException(EXPECTED);
            }
        }
    }
}
