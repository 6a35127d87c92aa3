package dev.rollstream.runtime;

import dev.rollstream.schemas.RegistryClient;
import dev.rollstream.schemas.Topic;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * Where Kafka and the schema registry are.
 *
 * @param partitions for new topics, unless some exist already
 * @param clientProperties given to every Kafka client
 */
public record KafkaSettings(
        String bootstrapServers,
        URI registryUrl,
        String topicPrefix,
        int partitions,
        Map<String, String> clientProperties) {

    public KafkaSettings {
        clientProperties = Map.copyOf(clientProperties);
    }

    public String name(Topic<?> topic) {
        return topicPrefix + topic.name();
    }

    Map<String, Object> clientConfig() {
        Map<String, Object> config = new HashMap<>(clientProperties);
        config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return config;
    }

    /** Leaves out the URL's user info and the properties, which can hold passwords. */
    @Override
    public String toString() {
        return "Kafka at " + bootstrapServers + ", schema registry at "
                + RegistryClient.withoutCredentials(registryUrl);
    }
}
