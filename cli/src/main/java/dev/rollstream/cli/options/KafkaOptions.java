package dev.rollstream.cli.options;

import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.runtime.TopicSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where Kafka and the registry are. The defaults find a local standalone or broker. */
public final class KafkaOptions {
    public static final int KAFKA_PORT = 9092;
    public static final int REGISTRY_PORT = 8081;

    private static final String LOCAL_KAFKA = "127.0.0.1:" + KAFKA_PORT;
    private static final String LOCAL_REGISTRY = "http://127.0.0.1:" + REGISTRY_PORT;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            converter = Checked.BootstrapServers.class,
            description = "Kafka's brokers, divided by commas. Default: " + LOCAL_KAFKA + ".")
    private @Nullable String bootstrapServers;

    @Option(
            names = "--schema-registry-url",
            paramLabel = "URL",
            converter = RegistryUrl.class,
            description = "May hold user:password@ and a base path, such as /apis/ccompat/v7. Default: "
                    + LOCAL_REGISTRY + ".")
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
            description = "Properties for every Kafka client, such as those of TLS and SASL."
                    + " ROLLSTREAM_KAFKA_<PROPERTY> replaces one.")
    private @Nullable Path configFile;

    public KafkaSettings settings(int partitions) {
        return settings(TopicSettings.withPartitions(partitions));
    }

    public KafkaSettings settings(TopicSettings topics) {
        return settings(topics, System.getenv());
    }

    /** The properties may name the brokers and the registry, as in the file that Confluent Cloud hands out. Flags win. */
    KafkaSettings settings(TopicSettings topics, Map<String, String> environment) {
        Map<String, String> properties = ClientProperties.of(configFile, environment);
        String brokers = bootstrapServers != null
                ? bootstrapServers
                : converted(properties, "bootstrap.servers", LOCAL_KAFKA, new Checked.BootstrapServers()::convert);
        URI url = registryUrl != null
                ? registryUrl
                : converted(properties, "schema.registry.url", LOCAL_REGISTRY, new RegistryUrl()::convert);
        URI registry = RegistryLogin.from(environment)
                .or(() -> Optional.ofNullable(url.getUserInfo()))
                .or(() -> Optional.ofNullable(properties.get("schema.registry.basic.auth.user.info")))
                .or(() -> Optional.ofNullable(properties.get("basic.auth.user.info")))
                .map(login -> RegistryLogin.addTo(url, login))
                .orElse(url);
        return new KafkaSettings(brokers, registry, topicPrefix, topics, properties);
    }

    /** Where the brokers in {@code settings} were named, for a person who doubts them. */
    public String originOfBrokers(KafkaSettings settings, CommandLine command) {
        if (bootstrapServers == null) {
            return hasDefaultBrokers(settings) ? "the default" : "the Kafka property bootstrap.servers";
        }
        OptionSpec flag = command.getCommandSpec().findOption("--bootstrap-servers");
        return command.getParseResult().hasMatchedOption(flag) ? flag.longestName() : Environment.nameOf(flag);
    }

    static boolean hasDefaultBrokers(KafkaSettings settings) {
        return settings.bootstrapServers().equals(LOCAL_KAFKA);
    }

    private static <T> T converted(
            Map<String, String> properties, String name, String otherwise, Function<String, T> converter) {
        try {
            return converter.apply(properties.getOrDefault(name, otherwise));
        } catch (TypeConversionException e) {
            throw new SetupException("the Kafka property " + name + " is wrong: " + e.getMessage(), e);
        }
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
                // A raw /, ? or # ends the authority, and the rest of the password would be logged as the path.
                boolean cutPassword =
                        url.getRawUserInfo() == null ? text.contains("@") : text.indexOf('@') != text.lastIndexOf('@');
                if (!http || url.getHost() == null || url.getPort() > 65_535 || cutPassword) {
                    throw new TypeConversionException(EXPECTED);
                }
                return url;
            } catch (URISyntaxException e) {
                throw new TypeConversionException(EXPECTED);
            }
        }
    }
}
