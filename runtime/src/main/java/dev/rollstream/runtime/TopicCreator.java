package dev.rollstream.runtime;

import dev.rollstream.schemas.Topic;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates topics on a Kafka that may refuse settings.
 *
 * <p>Only the settings that correctness needs are insisted on, and every hosted Kafka takes those. The others are
 * offered, and left out if they are refused: a host that keeps them to itself also chooses their values.
 */
public final class TopicCreator {
    private static final Logger LOG = LoggerFactory.getLogger(TopicCreator.class);
    private static final Duration CREATION_TIME = Duration.ofSeconds(30);
    private static final Map<String, String> TWO_IN_SYNC = Map.of(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "2");

    /** The segment that is being written is never compacted, and every reader must get through it. */
    private static final Map<String, String> SMALL_SEGMENTS = Map.of(
            TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(8 << 20),
            TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofMinutes(10).toMillis()));

    /** See {@link StateCodec}. */
    private static final Map<String, String> FOR_ANY_CLIENT =
            Map.of(TopicConfig.COMPRESSION_TYPE_CONFIG, StateCodec.UNCOMPRESSED);

    /** By exact class, since a refused login and too few brokers are invalid configurations too. */
    private static final Set<Class<?>> REFUSALS =
            Set.of(PolicyViolationException.class, InvalidConfigurationException.class, InvalidRequestException.class);

    private final TopicAdmin admin;
    private final int replicas;

    TopicCreator(TopicAdmin admin, int replicas) {
        this.admin = admin;
        this.replicas = replicas;
    }

    /** For topics that will join those that exist. */
    public static TopicCreator beside(
            Map<String, TopicDescription> existing, TopicAdmin admin, KafkaSettings settings) {
        return new TopicCreator(
                admin,
                settings.topics()
                        .replicationFactor()
                        .orElseGet(
                                () -> existing.isEmpty() ? usualReplicas(admin) : TopicAdmin.mostReplicas(existing)));
    }

    /** Three, unless this Kafka is meant to be smaller. The brokers that are up do not tell, as more may be on their way. */
    private static int usualReplicas(TopicAdmin admin) {
        int brokers = admin.registeredBrokers();
        if (brokers >= TopicSettings.SAFE_REPLICAS) {
            return TopicSettings.SAFE_REPLICAS;
        }
        int intended = admin.brokerSetting("transaction.state.log.replication.factor")
                .map(Integer::parseInt)
                .orElse(TopicSettings.SAFE_REPLICAS);
        return Math.min(TopicSettings.SAFE_REPLICAS, Math.max(brokers, intended));
    }

    /** Takes the settings that each topic needs, by its name, and describes them all. Several services may do so at once. */
    Map<String, TopicDescription> create(Map<String, Map<String, String>> topics, int partitions) {
        long deadline = System.nanoTime() + CREATION_TIME.toNanos();
        request(topics, partitions, new CreateTopicsOptions());
        while (true) {
            Map<String, TopicDescription> found = admin.describeNamed(topics.keySet());
            if (found.size() == topics.size()) {
                return found;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new SetupException("Kafka does not show the topics that were just created: check its controller");
            }
            try {
                // Brokers learn of a topic a moment after the controller has made it.
                Thread.sleep(50);
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
    }

    /** Fails as {@link #create} would, and creates nothing. */
    public void rehearse(Map<String, Map<String, String>> topics, int partitions) {
        request(topics, partitions, new CreateTopicsOptions().validateOnly(true));
    }

    private void request(Map<String, Map<String, String>> topics, int partitions, CreateTopicsOptions options) {
        Map<String, Deque<Map<String, String>>> offers = new TreeMap<>();
        topics.forEach((name, needed) -> offers.put(name, offersFor(name, needed)));
        while (!offers.isEmpty()) {
            List<NewTopic> batch = offers.entrySet().stream()
                    .map(topic -> new NewTopic(topic.getKey(), partitions, (short) replicas)
                            .configs(topic.getValue().removeFirst()))
                    .toList();
            var answers = admin.client()
                    .createTopics(batch, options.timeoutMs((int) CREATION_TIME.toMillis()))
                    .values();
            offers.entrySet()
                    .removeIf(topic -> isCreated(
                            topic.getKey(), Objects.requireNonNull(answers.get(topic.getKey())), topic.getValue()));
        }
    }

    private boolean isCreated(String name, KafkaFuture<Void> answer, Deque<Map<String, String>> offersLeft) {
        try {
            admin.await(answer, TopicExistsException.class, "create " + name);
            return true;
        } catch (SetupException e) {
            Throwable cause = e.getCause();
            if (cause == null || !REFUSALS.contains(cause.getClass())) {
                throw e;
            }
            if (offersLeft.isEmpty()) {
                throw new SetupException(
                        "Kafka's rules refuse the topic %s (%s): change the flag that it objects to, or create the topics beforehand as in docs/reference/kafka.md"
                                .formatted(name, cause.getMessage()),
                        cause);
            }
            LOG.debug("asking for {} again with fewer settings, since {}", name, cause.getMessage());
            return false;
        }
    }

    /** The best first. */
    private Deque<Map<String, String>> offersFor(String name, Map<String, String> needed) {
        Map<String, String> safety = replicas >= TopicSettings.SAFE_REPLICAS ? TWO_IN_SYNC : Map.of();
        Map<String, String> speed =
                TopicConfig.CLEANUP_POLICY_COMPACT.equals(needed.get(TopicConfig.CLEANUP_POLICY_CONFIG))
                        ? SMALL_SEGMENTS
                        : Map.of();
        Map<String, String> codec = name.endsWith(Topic.STATE.name()) ? FOR_ANY_CLIENT : Map.of();
        Stream<Map<String, String>> offers = Stream.of(needed);
        for (Map<String, String> optional : List.of(safety, speed, codec)) {
            offers = offers.flatMap(offer -> Stream.of(merged(optional, offer), offer));
        }
        return offers.distinct().collect(Collectors.toCollection(ArrayDeque::new));
    }

    private static Map<String, String> merged(Map<String, String> some, Map<String, String> winning) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(winning);
        return all;
    }
}
