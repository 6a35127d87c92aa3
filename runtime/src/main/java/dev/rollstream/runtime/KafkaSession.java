package dev.rollstream.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollstream.schemas.CachedSchemas;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.WireFormat;
import dev.rollstream.schemas.WriterSchemas;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** Kafka with the topics created and the schemas registered. Valid until the topics are replaced. */
public final class KafkaSession implements AutoCloseable {
    private final KafkaSettings settings;
    private final TopicAdmin admin;
    private final MetadataTopic metadata;
    private final int partitions;
    private final int replicas;
    private final String epoch;
    private final WriterSchemas schemas;
    private final Map<String, Integer> schemaIds;
    private final Map<String, WireFormat<?>> formats = new ConcurrentHashMap<>();

    /** The topics that it rests on, the metadata's among them. */
    private final Map<String, TopicDescription> used = new TreeMap<>();

    private volatile @Nullable ClusterClaim claim;
    private @Nullable CommandTopics commandTopics;

    private KafkaSession(
            KafkaSettings settings,
            TopicAdmin admin,
            MetadataTopic metadata,
            Map<String, TopicDescription> found,
            List<Topic<?>> toRegister) {
        this.settings = settings;
        this.admin = admin;
        this.metadata = metadata;
        this.partitions = TopicAdmin.commonPartitions(found);
        this.replicas = TopicAdmin.mostReplicas(found);
        this.epoch = epochOf(found);
        var copies = new SchemaCopies(settings, metadata);
        this.schemas = new CachedSchemas(copies, InstantSource.system());
        this.schemaIds = toRegister.isEmpty() ? Map.of() : copies.register(toRegister);
        used.putAll(found);
    }

    /**
     * Creates the topics that are missing, and registers their schemas.
     *
     * @throws SetupException when Kafka or the registry cannot be reached, or refuses
     */
    public static KafkaSession open(KafkaSettings settings) {
        return withClients(settings, (admin, metadata) -> {
            var session = new KafkaSession(
                    settings, admin, metadata, new TopicSetup(settings, admin, metadata).topics(), Topic.ALL);
            session.used.putAll(metadata.describe());
            return session;
        });
    }

    /**
     * Creates and registers nothing, and so can only read.
     *
     * @throws SetupException when Kafka cannot be reached, or lacks the topic
     */
    public static KafkaSession openToRead(KafkaSettings settings, Topic<?> topic) {
        return withClients(settings, (admin, metadata) -> {
            Map<String, TopicDescription> found = admin.describe(List.of(topic));
            if (found.isEmpty()) {
                throw new SetupException(
                        "Kafka at %s has no topic %s: start rollstream there, or correct --topic-prefix"
                                .formatted(settings.bootstrapServers(), settings.name(topic)));
            }
            return new KafkaSession(settings, admin, metadata, found, List.of());
        });
    }

    private static KafkaSession withClients(
            KafkaSettings settings, BiFunction<TopicAdmin, MetadataTopic, KafkaSession> open) {
        var admin = new TopicAdmin(settings);
        var metadata = new MetadataTopic(settings, admin);
        try {
            return open.apply(admin, metadata);
        } catch (RuntimeException e) {
            try (admin) {
                metadata.close();
            }
            throw e;
        }
    }

    public static SetupException registryFailure(RegistryException cause) {
        return new SetupException(
                cause.getMessage() + ": check the registry, its credentials, and --schema-registry-url", cause);
    }

    public KafkaSettings settings() {
        return settings;
    }

    public String name(Topic<?> topic) {
        return settings.name(topic);
    }

    /** False if the ACLs forbade it when the session was opened. */
    public boolean mayWrite(Topic<?> topic) {
        TopicDescription found = used.get(name(topic));
        return found == null || !TopicAdmin.denies(found.authorizedOperations(), AclOperation.WRITE);
    }

    /**
     * Asks Kafka whether the topic is there to be read. A consumer that is refused would log errors.
     *
     * @throws SetupException when Kafka does not answer
     */
    public boolean mayRead(Topic<?> topic) {
        return admin.describeVisible(List.of(name(topic))).values().stream()
                .anyMatch(found -> !TopicAdmin.denies(found.authorizedOperations(), AclOperation.READ));
    }

    public int partitions() {
        return partitions;
    }

    public List<TopicPartition> partitionsOf(Topic<?> topic) {
        return partitionsOf(name(topic));
    }

    public List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    /** Twelve hex digits from the topics' ids. They change when Kafka's data was lost. */
    public String epoch() {
        return epoch;
    }

    /**
     * Asks Kafka whether a topic has been deleted or replaced since the session was opened.
     *
     * @throws SetupException when Kafka does not answer
     */
    public boolean topicsWereReplaced() {
        return showsReplacement(admin.describeNamed(used.keySet()));
    }

    /**
     * As {@link #topicsWereReplaced}, for a service.
     *
     * @throws SetupException also when one of them takes no writes
     */
    boolean writableTopicsWereReplaced() {
        Map<String, TopicDescription> found = admin.describeNamed(used.keySet());
        ReplicaShortage.among(found.values(), admin).ifPresent(why -> {
            throw new SetupException(why);
        });
        return showsReplacement(found);
    }

    private boolean showsReplacement(Map<String, TopicDescription> found) {
        return !epochOf(found).equals(epochOf(used)) || commandTopicWasReplaced();
    }

    /**
     * Of the cluster that has been claimed, or else of all. From the first call on, {@link #topicsWereReplaced} keeps them
     * up to date.
     *
     * @throws SetupException when Kafka does not answer
     */
    public synchronized CommandTopics commandTopics() {
        if (commandTopics == null) {
            ClusterClaim made = claim;
            var topics = new CommandTopics(
                    this,
                    admin,
                    new TopicCreator(admin, replicas),
                    cluster -> made == null || made.name().equals(cluster));
            topics.review();
            commandTopics = topics;
        }
        return commandTopics;
    }

    private synchronized boolean commandTopicWasReplaced() {
        if (commandTopics == null) {
            return false;
        }
        commandTopics.review();
        return commandTopics.anyReplaced();
    }

    /**
     * Makes a name in Kafka's keys one cluster's own.
     *
     * @throws SetupException when it is another's
     */
    public void claim(ClusterClaim wanted) {
        wanted.make(metadata, settings);
        claim = wanted;
    }

    /** Asks Kafka whether another cluster has taken the name over. */
    boolean claimWasLost() {
        ClusterClaim made = claim;
        return made != null && !made.holds(metadata);
    }

    TopicAdmin admin() {
        return admin;
    }

    TopicDescription description(Topic<?> topic) {
        return Objects.requireNonNull(used.get(name(topic)));
    }

    public MetadataTopic metadata() {
        return metadata;
    }

    private static String epochOf(Map<String, TopicDescription> topics) {
        String ids = topics.values().stream()
                .map(topic -> topic.topicId().toString())
                .collect(Collectors.joining());
        return UUID.nameUUIDFromBytes(ids.getBytes(UTF_8)).toString().substring(24);
    }

    @SuppressWarnings("unchecked") // A topic's name fixes its type.
    public <V extends SpecificRecord> WireFormat<V> format(Topic<V> topic) {
        return (WireFormat<V>) formats.computeIfAbsent(topic.name(), name -> {
            Integer id = schemaIds.get(name);
            return id == null ? WireFormat.readOnly(topic.type(), schemas) : WireFormat.of(topic.type(), id, schemas);
        });
    }

    /** The bootstrap servers and the user's properties, in a new map. */
    public Map<String, Object> clientConfig() {
        return settings.clientConfig();
    }

    /** As {@link #clientConfig}, and changelogs have as many replicas as the topics. */
    public Map<String, Object> streamsConfig() {
        Map<String, Object> config = clientConfig();
        config.putIfAbsent("replication.factor", replicas);
        return config;
    }

    /**
     * Creates the changelogs that the orchestrator's stores lack, and describes them all.
     *
     * @throws SetupException when one has another number of partitions than the topics, or would lose records
     */
    public Collection<TopicDescription> changelogsOf(List<String> stores) {
        int wanted = Integer.parseInt(
                String.valueOf(streamsConfig().get("replication.factor")).strip());
        return new TopicSetup(settings, admin, metadata)
                .changelogs(stores, partitions, wanted)
                .values();
    }

    /** Idempotent, with acks=all. The user's properties win over {@code tuning}. The caller closes it. */
    public Producer<String, byte[]> producer(Map<String, Object> tuning) {
        return settings.producer(tuning);
    }

    /** Reads committed records, joins no group unless given one, and creates no topic. The caller closes it. */
    public Consumer<String, byte[]> consumer(Map<String, Object> tuning) {
        return settings.consumer(tuning);
    }

    @Override
    public void close() {
        try (admin) {
            metadata.close();
        }
    }
}
