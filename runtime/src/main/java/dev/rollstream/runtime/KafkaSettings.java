package dev.rollstream.runtime;

import dev.rollstream.schemas.RegistryClient;
import dev.rollstream.schemas.Topic;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/**
 * Where Kafka and the schema registry are.
 *
 * @param clientProperties given to every Kafka client
 * @param replacedCluster the uid of a cluster whose name in Kafka's keys may be taken over
 */
public record KafkaSettings(
        String bootstrapServers,
        URI registryUrl,
        String topicPrefix,
        TopicSettings topics,
        Map<String, String> clientProperties,
        Optional<String> replacedCluster) {

    /** The registry's, and those that the guarantees rest on. A file that other programs share often has some of them. */
    private static final Pattern NOT_FOR_CLIENTS = Pattern.compile(
            "(schema\\.registry|basic\\.auth)\\..*|session\\.timeout\\.ms|heartbeat\\.interval\\.ms|(.*(producer|consumer)\\.)?(acks|enable\\.idempotence|transactional\\.id"
                    + "|partitioner\\..*|isolation\\.level|group\\.(id|protocol)|enable\\.auto\\.commit|auto\\.offset\\.reset|allow\\.auto\\.create\\.topics)");

    public KafkaSettings {
        clientProperties = Map.copyOf(clientProperties);
    }

    public KafkaSettings(
            String bootstrapServers,
            URI registryUrl,
            String topicPrefix,
            TopicSettings topics,
            Map<String, String> clientProperties) {
        this(bootstrapServers, registryUrl, topicPrefix, topics, clientProperties, Optional.empty());
    }

    public KafkaSettings(
            String bootstrapServers,
            URI registryUrl,
            String topicPrefix,
            int partitions,
            Map<String, String> clientProperties) {
        this(bootstrapServers, registryUrl, topicPrefix, TopicSettings.withPartitions(partitions), clientProperties);
    }

    /** For new topics, unless some exist already. */
    public int partitions() {
        return topics.partitions();
    }

    /** With a property that it did not have, or in place of one that it had. */
    public KafkaSettings with(String property, String value) {
        Map<String, String> more = new HashMap<>(clientProperties);
        more.put(property, value);
        return new KafkaSettings(bootstrapServers, registryUrl, topicPrefix, topics, more, replacedCluster);
    }

    public KafkaSettings replacing(String clusterUid) {
        return new KafkaSettings(
                bootstrapServers, registryUrl, topicPrefix, topics, clientProperties, Optional.of(clusterUid));
    }

    public String metadataTopic() {
        return topicPrefix + MetadataTopic.NAME;
    }

    /** The settings that each topic needs, by its whole name, in a new map. */
    public Map<String, Map<String, String>> neededBy(List<Topic<?>> some) {
        Map<String, Map<String, String>> needed = new TreeMap<>();
        some.forEach(topic -> needed.put(name(topic), topics.configOf(topic)));
        return needed;
    }

    public String name(Topic<?> topic) {
        return topicPrefix + topic.name();
    }

    public String subject(Topic<?> topic) {
        return name(topic) + "-value";
    }

    /** The orchestrators' consumer group. Their transactional ids and changelogs start with it. */
    public String orchestratorGroup() {
        return topicPrefix + "rollstream-orchestrator";
    }

    /** Actuators with different scopes must not share a group: each would drop commands meant for the other. */
    public String actuatorGroup(String cluster, Set<String> namespaces) {
        return topicPrefix + "rollstream-actuator-" + cluster
                + namespaces.stream().sorted().map(namespace -> "." + namespace).collect(Collectors.joining());
    }

    /** The group that follows the journal for one receiver of notifications. */
    public String notifierGroup(String receiver) {
        return topicPrefix + "rollstream-notifier-" + receiver;
    }

    /** Sends no request. */
    public RegistryClient registry() {
        return new RegistryClient(registryUrl, RegistryTls.of(clientProperties));
    }

    String securityProtocol() {
        return String.valueOf(
                clientConfig("admin.").getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "PLAINTEXT"));
    }

    Map<String, Object> clientConfig() {
        Map<String, Object> config = new HashMap<>(clientProperties);
        config.keySet().removeIf(name -> NOT_FOR_CLIENTS.matcher(name).matches());
        config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return config;
    }

    /** For one kind of client. As in Kafka Streams, a property with its prefix, such as "producer.", wins. */
    Map<String, Object> clientConfig(String prefix) {
        Map<String, Object> config = clientConfig();
        config.putAll(Utils.entriesWithPrefix(config, prefix));
        return config;
    }

    Producer<String, byte[]> producer(Map<String, Object> tuning) {
        Map<String, Object> config = ClientDefaults.config();
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        config.putAll(tuning);
        config.putAll(clientConfig("producer."));
        return NonCreatingClients.producer(config, new StringSerializer());
    }

    Consumer<String, byte[]> consumer(Map<String, Object> tuning) {
        Map<String, Object> config = ClientDefaults.config();
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.putAll(tuning);
        config.putAll(clientConfig("consumer."));
        if (!config.containsKey(ConsumerConfig.GROUP_ID_CONFIG)) {
            config.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        }
        return NonCreatingClients.consumer(config, new StringDeserializer());
    }

    /** Leaves out the URL's user info and the properties, which can hold passwords. */
    @Override
    public String toString() {
        return "Kafka at " + bootstrapServers + ", schema registry at "
                + RegistryClient.withoutCredentials(registryUrl);
    }
}
