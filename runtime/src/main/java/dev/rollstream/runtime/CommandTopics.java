package dev.rollstream.runtime;

import dev.rollstream.schemas.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where each cluster's commands and pulses go: to rollout-commands, or to a topic of the cluster's own, which spares the
 * other clusters from reading them.
 *
 * <p>An actuator that shares its topics with another cluster makes that topic, and reads it beside rollout-commands. Once
 * its whole group does so, it notes that, and only then do orchestrators write there. So a service of an earlier release, a
 * missing ACL or lost notes all leave the commands on rollout-commands, which is always read. Thread-safe.
 */
public final class CommandTopics {
    private static final Logger LOG = LoggerFactory.getLogger(CommandTopics.class);
    private static final String NOTES = "commands/";
    private static final String MADE = "made";
    private static final String READ = "read";

    /** The commands of other partitions wait meanwhile. */
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(1);

    private record Own(TopicDescription topic, boolean read) {}

    private final KafkaSession session;
    private final TopicAdmin admin;
    private final TopicCreator creator;
    private final Predicate<String> followed;
    private final String shared;
    private volatile Map<String, Own> byCluster = Map.of();
    private volatile boolean anyReplaced;

    CommandTopics(KafkaSession session, TopicAdmin admin, TopicCreator creator, Predicate<String> followed) {
        this.session = session;
        this.admin = admin;
        this.creator = creator;
        this.followed = followed;
        this.shared = session.name(Topic.COMMANDS);
    }

    public String toWrite(String cluster) {
        return own(cluster, AclOperation.WRITE)
                .filter(Own::read)
                .map(own -> own.topic().name())
                .orElse(shared);
    }

    public List<String> toRead(String cluster) {
        return own(cluster, AclOperation.READ)
                .map(own -> List.of(shared, own.topic().name()))
                .orElseGet(() -> List.of(shared));
    }

    /** Has a consumer with no group read all partitions of those. Call it before each poll. */
    public void assign(Consumer<String, byte[]> consumer, Set<String> clusters) {
        Set<TopicPartition> wanted = clusters.stream()
                .flatMap(cluster -> toRead(cluster).stream())
                .distinct()
                .flatMap(topic -> session.partitionsOf(topic).stream())
                .collect(Collectors.toSet());
        if (!wanted.equals(consumer.assignment())) {
            consumer.assign(wanted);
        }
    }

    /** Where this partition ends in each topic to be read, with open transactions included. Empty while one has no leader. */
    public Optional<Map<TopicPartition, Long>> endsOf(String cluster, int partition) {
        List<TopicPartition> partitions = toRead(cluster).stream()
                .map(topic -> new TopicPartition(topic, partition))
                .toList();
        try {
            return Optional.of(admin.endsOf(partitions, BRIEF_WAIT));
        } catch (SetupException e) {
            LOG.info("The commands of partition {} wait: {}", partition, e.getMessage());
            return Optional.empty();
        }
    }

    /** Gives the cluster a topic of its own if there are other clusters, and Kafka allows it. */
    public void makeFor(String cluster) {
        if (own(cluster, AclOperation.READ).isPresent() || !ClusterClaim.anyBut(cluster, session.metadata())) {
            return;
        }
        keepShared(cluster);
        String name = nameFor(cluster);
        try {
            // Kafka refuses a user without Create even when the topic is there.
            if (admin.describeVisible(List.of(name)).isEmpty()) {
                creator.create(
                        Map.of(name, session.settings().topics().configOf(Topic.COMMANDS)), session.partitions());
            }
        } catch (SetupException e) {
            LOG.warn("This cluster's commands stay on {}, which all clusters read: {}", shared, e.getMessage());
            return;
        }
        note(cluster, MADE);
        if (own(cluster, AclOperation.READ).isEmpty()) {
            LOG.warn(
                    "This cluster's commands stay on {}, which all clusters read: {} must have {} partitions, and allow Read",
                    shared,
                    name,
                    session.partitions());
        }
    }

    /** Has the orchestrators write to rollout-commands, until {@link #noteRead}. */
    public void keepShared(String cluster) {
        if (READ.equals(session.metadata().read(NOTES).get(cluster))) {
            note(cluster, MADE);
        }
    }

    /** Lets the orchestrators write to the cluster's own topic. It asks Kafka only if that is news. */
    public void noteRead(String cluster) {
        if (own(cluster, AclOperation.READ).filter(own -> !own.read()).isPresent()) {
            note(cluster, READ);
        }
    }

    private void note(String cluster, String stage) {
        session.metadata().write(NOTES, Map.of(cluster, stage));
        review();
    }

    /** Whether a review has found a topic deleted or replaced. Clients that used it must be made anew. */
    boolean anyReplaced() {
        return anyReplaced;
    }

    /** Asks Kafka which topics there are now. */
    synchronized void review() {
        Map<String, String> noted = session.metadata().read(NOTES);
        noted.keySet().removeIf(followed.negate());
        Map<String, TopicDescription> found =
                admin.describeVisible(noted.keySet().stream().map(this::nameFor).toList());
        Map<String, Own> next = new HashMap<>();
        noted.forEach((cluster, stage) -> {
            TopicDescription topic = found.get(nameFor(cluster));
            if (topic != null && topic.partitions().size() == session.partitions()) {
                next.put(cluster, new Own(topic, stage.equals(READ)));
            }
        });
        anyReplaced |= byCluster.entrySet().stream().anyMatch(before -> {
            Own now = next.get(before.getKey());
            return now == null
                    || !now.topic().topicId().equals(before.getValue().topic().topicId());
        });
        byCluster = Map.copyOf(next);
    }

    private Optional<Own> own(String cluster, AclOperation needed) {
        return Optional.ofNullable(byCluster.get(cluster))
                .filter(own -> !TopicAdmin.denies(own.topic().authorizedOperations(), needed));
    }

    private String nameFor(String cluster) {
        return shared + "-" + cluster;
    }
}
