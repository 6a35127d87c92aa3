package dev.rollstream.runtime;

import dev.rollstream.schemas.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Asks Kafka about rollstream's topics. Every failure is a {@link SetupException}. */
public final class TopicAdmin implements AutoCloseable {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(8);
    /** The first answer also waits for a handshake, and perhaps for credentials from AWS, in a JVM that is still cold. */
    private static final Duration SECURED_ANSWER_TIME = Duration.ofSeconds(20);

    private final KafkaSettings settings;
    private final Admin admin;

    private final int answerMillis;

    public TopicAdmin(KafkaSettings settings) {
        this.settings = settings;
        String protocol = settings.securityProtocol().toUpperCase(Locale.ROOT);
        if (protocol.endsWith("PLAINTEXT") && BrokerProbe.wantsTls(settings.bootstrapServers())) {
            throw new SetupException(
                    "Kafka at " + settings.bootstrapServers()
                            + " expects TLS: set security.protocol to SSL or SASL_SSL, in --kafka-config or ROLLSTREAM_KAFKA_SECURITY_PROTOCOL");
        }
        Map<String, Object> config = ClientDefaults.config();
        config.putAll(settings.clientConfig("admin."));
        try {
            Object timeout = config.remove(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
            this.answerMillis = timeout == null
                    ? (int) (protocol.equals("PLAINTEXT") ? ANSWER_TIME : SECURED_ANSWER_TIME).toMillis()
                    : (Integer) ConfigDef.parseType(
                            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, timeout, ConfigDef.Type.INT);
            this.admin = Admin.create(config);
        } catch (KafkaException e) {
            throw KafkaFailure.of(settings, "connect", e);
        }
    }

    /** For questions that this class does not ask. It is closed with it. */
    public Admin client() {
        return admin;
    }

    /** How long Kafka is given to answer. */
    public int answerMillis() {
        return answerMillis;
    }

    /** Those of the topics that exist, by name. */
    public Map<String, TopicDescription> describe(List<Topic<?>> topics) {
        return describeNamed(topics.stream().map(settings::name).toList());
    }

    /** The orchestrator's changelogs that this user may see, by name. */
    public Map<String, TopicDescription> changelogs() {
        return describeNamed(
                await(
                                admin.listTopics(new ListTopicsOptions().timeoutMs(answerMillis))
                                        .names(),
                                "list the topics")
                        .stream()
                        .filter(name ->
                                name.startsWith(settings.orchestratorGroup() + "-") && name.endsWith("-changelog"))
                        .toList());
    }

    public void checkChangelogs(int partitions) {
        changelogs().forEach((name, changelog) -> {
            if (changelog.partitions().size() != partitions) {
                throw new SetupException(
                        "%s has %d partitions, but the topics have %d: delete rollstream's topics and changelogs together, or use another --topic-prefix"
                                .formatted(name, changelog.partitions().size(), partitions));
            }
        });
    }

    Map<String, TopicDescription> describeNamed(Collection<String> names) {
        var options = new DescribeTopicsOptions().timeoutMs(answerMillis).includeAuthorizedOperations(true);
        Map<String, TopicDescription> found = new TreeMap<>();
        admin.describeTopics(names, options)
                .topicNameValues()
                .forEach((name, answer) -> await(answer, UnknownTopicOrPartitionException.class, "describe " + name)
                        .ifPresent(description -> found.put(name, description)));
        return found;
    }

    /** As {@link #describeNamed}, but a topic that this user may not see is left out too. */
    Map<String, TopicDescription> describeVisible(Collection<String> names) {
        if (names.isEmpty()) {
            return Map.of();
        }
        var options = new DescribeTopicsOptions().timeoutMs(answerMillis).includeAuthorizedOperations(true);
        Map<String, TopicDescription> found = new TreeMap<>();
        admin.describeTopics(names, options).topicNameValues().forEach((name, answer) -> {
            try {
                found.put(name, await(answer, "describe " + name));
            } catch (SetupException e) {
                if (!isHiddenOrMissing(e)) {
                    throw e;
                }
            }
        });
        return found;
    }

    private static boolean isHiddenOrMissing(SetupException failure) {
        return failure.getCause() instanceof AuthorizationException
                || failure.getCause() instanceof UnknownTopicOrPartitionException;
    }

    /** With what open transactions have written. */
    Map<TopicPartition, Long> endsOf(Collection<TopicPartition> partitions, Duration wait) {
        var answers = admin.listOffsets(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest())),
                new ListOffsetsOptions().timeoutMs((int) wait.toMillis()));
        return await(answers.all(), "find the ends of " + partitions).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }

    /** The count that new topics need. Those that exist are refused if they disagree with each other, or with the flag. */
    public int partitionsBeside(Map<String, TopicDescription> existing) {
        int wanted = settings.partitions();
        int found = existing.isEmpty() ? wanted : commonPartitions(existing);
        if (found != wanted && settings.topics().partitionsAreRequired()) {
            throw new SetupException(
                    "--partitions is %d, but the topics have %d: leave the flag out, or use another --topic-prefix"
                            .formatted(wanted, found));
        }
        return found;
    }

    static int mostReplicas(Map<String, TopicDescription> topics) {
        return topics.values().stream()
                .mapToInt(topic -> topic.partitions().get(0).replicas().size())
                .max()
                .orElseThrow();
    }

    /** Those that are up. */
    public int brokers() {
        return nodes(new DescribeClusterOptions()).size();
    }

    /** With those that are down, if Kafka is new enough to tell. */
    int registeredBrokers() {
        try {
            return nodes(new DescribeClusterOptions().includeFencedBrokers(true))
                    .size();
        } catch (SetupException e) {
            if (e.getCause() instanceof UnsupportedVersionException) {
                return brokers();
            }
            throw e;
        }
    }

    private Collection<Node> nodes(DescribeClusterOptions options) {
        return await(admin.describeCluster(options.timeoutMs(answerMillis)).nodes(), "list the brokers");
    }

    /** Empty if it is hidden from this user. */
    Optional<String> brokerSetting(String name) {
        return nodes(new DescribeClusterOptions()).stream()
                .limit(1)
                .flatMap(broker ->
                        configs(List.of(new ConfigResource(ConfigResource.Type.BROKER, broker.idString())))
                                .values()
                                .stream())
                .flatMap(config -> Optional.ofNullable(config.get(name)).map(ConfigEntry::value).stream())
                .findFirst();
    }

    /** By name, for the topics whose settings this user may read. It asks for no others, which would be logged as refusals. */
    Map<String, Config> settingsOf(Collection<TopicDescription> topics) {
        return configs(topics.stream()
                .filter(topic -> !denies(topic.authorizedOperations(), AclOperation.DESCRIBE_CONFIGS))
                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic.name()))
                .toList());
    }

    /** Not every broker that speaks Kafka's protocol tells. */
    public static boolean denies(@Nullable Set<AclOperation> allowed, AclOperation operation) {
        return allowed != null && !allowed.isEmpty() && !allowed.contains(operation);
    }

    private Map<String, Config> configs(List<ConfigResource> resources) {
        Map<String, Config> found = new TreeMap<>();
        admin.describeConfigs(resources, new DescribeConfigsOptions().timeoutMs(answerMillis))
                .values()
                .forEach((resource, answer) -> {
                    try {
                        found.put(resource.name(), await(answer, "read the settings of " + resource.name()));
                    } catch (SetupException e) {
                        // A broker may not have heard of a topic that has just been made.
                        if (!isHiddenOrMissing(e)) {
                            throw e;
                        }
                    }
                });
        return found;
    }

    /** The names of those that have, or have had, a record. */
    Set<String> everWritten(List<TopicDescription> topics) {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        topics.forEach(topic -> topic.partitions()
                .forEach(partition ->
                        ends.put(new TopicPartition(topic.name(), partition.partition()), OffsetSpec.latest())));
        var answers = admin.listOffsets(ends, new ListOffsetsOptions().timeoutMs(answerMillis));
        return ends.keySet().stream()
                .filter(partition -> await(
                                answers.partitionResult(partition),
                                UnknownTopicOrPartitionException.class,
                                "find the end of " + partition)
                        .filter(end -> end.offset() > 0)
                        .isPresent())
                .map(TopicPartition::topic)
                .collect(Collectors.toSet());
    }

    /** A key must fall in the same partition of every topic. */
    static int commonPartitions(Map<String, TopicDescription> topics) {
        Map<Integer, List<String>> namesByCount = topics.values().stream()
                .collect(Collectors.groupingBy(
                        topic -> topic.partitions().size(),
                        TreeMap::new,
                        Collectors.mapping(TopicDescription::name, Collectors.toList())));
        if (namesByCount.size() > 1) {
            String counts = namesByCount.entrySet().stream()
                    .map(entry -> entry.getKey() + " in " + String.join(", ", entry.getValue()))
                    .collect(Collectors.joining("; "));
            throw new SetupException("the topics must all have the same number of partitions, but there are " + counts
                    + ": delete the odd ones, or use another --topic-prefix");
        }
        return namesByCount.keySet().iterator().next();
    }

    /** {@code task} follows the word "cannot" in a failure. */
    public <T> T await(KafkaFuture<T> answer, String task) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw KafkaFailure.of(settings, task, e.getCause() == null ? e : e.getCause());
        }
    }

    /** Empty after a harmless failure. */
    public <T> Optional<T> await(KafkaFuture<T> answer, Class<? extends KafkaException> harmless, String task) {
        try {
            return Optional.ofNullable(await(answer, task));
        } catch (SetupException e) {
            if (harmless.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
