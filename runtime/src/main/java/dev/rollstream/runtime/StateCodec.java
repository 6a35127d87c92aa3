package dev.rollstream.runtime;

import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.TopicConfig;

/**
 * How Kafka compresses rollout-state. Subscribers use any client, and some, such as KafkaJS, can decode only gzip. A
 * producer has one codec for all of its topics, and gzip is the slowest, so it is best if Kafka converts this one.
 *
 * @param setting the topic's compression.type
 */
public record StateCodec(String topic, String setting) {
    static final String UNCOMPRESSED = "uncompressed";
    private static final String AS_PRODUCED = "producer";

    /** A setting that is hidden is taken for Kafka's default. */
    public static StateCodec of(TopicAdmin admin, TopicDescription topic) {
        return new StateCodec(
                topic.name(),
                Optional.ofNullable(admin.settingsOf(List.of(topic)).get(topic.name()))
                        .map(config -> config.get(TopicConfig.COMPRESSION_TYPE_CONFIG))
                        .map(ConfigEntry::value)
                        .orElse(AS_PRODUCED));
    }

    /** Whether subscribers get what the producer sent, so that it must use gzip. */
    public boolean isTheProducers() {
        return setting.equals(AS_PRODUCED);
    }

    /** What to do, if Kafka converts every batch to a codec that some clients lack. */
    public Optional<String> fault() {
        return List.of(AS_PRODUCED, UNCOMPRESSED, "gzip").contains(setting)
                ? Optional.empty()
                : Optional.of(
                        "%s has compression.type=%s, which clients such as KafkaJS cannot read: set it to %s, and restart the orchestrator"
                                .formatted(topic, setting, UNCOMPRESSED));
    }
}
