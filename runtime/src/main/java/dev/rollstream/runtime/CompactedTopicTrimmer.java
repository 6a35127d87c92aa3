package dev.rollstream.runtime;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;

/** Deletes the first records of a compacted topic, which Kafka refuses unless the cleanup policy has "delete" too. */
record CompactedTopicTrimmer(TopicAdmin admin, TopicDescription topic) {
    /** With no limit of time or size, Kafka deletes nothing by itself, so it does no harm if these stay in force. */
    static final Map<String, String> DELETING_ON_REQUEST = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete",
            TopicConfig.RETENTION_MS_CONFIG, "-1",
            TopicConfig.RETENTION_BYTES_CONFIG, "-1");

    private static final int ATTEMPTS = 50;
    private static final Duration PAUSE = Duration.ofMillis(200);

    boolean isAllowed() {
        return Stream.of(AclOperation.ALTER_CONFIGS, AclOperation.DELETE)
                .noneMatch(operation -> TopicAdmin.denies(topic.authorizedOperations(), operation));
    }

    synchronized void deleteBefore(TopicPartition partition, long offset) {
        try {
            // The leader hears of the policy a moment later, and another orchestrator may have put it back meanwhile.
            for (int attempt = 1; !isDeleted(partition, offset); attempt++) {
                if (attempt == ATTEMPTS) {
                    throw new SetupException("Kafka's rules refuse to delete records of " + partition);
                }
                Thread.sleep(PAUSE.toMillis());
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } finally {
            set(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
        }
    }

    private boolean isDeleted(TopicPartition partition, long offset) {
        set(DELETING_ON_REQUEST);
        var deletion = admin.client()
                .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                .all()
                .thenApply(done -> true);
        return admin.await(deletion, PolicyViolationException.class, "delete records of " + partition)
                .isPresent();
    }

    private void set(Map<String, String> settings) {
        List<AlterConfigOp> changes = settings.entrySet().stream()
                .map(it -> new AlterConfigOp(new ConfigEntry(it.getKey(), it.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        admin.await(
                admin.client()
                        .incrementalAlterConfigs(Map.of(resource, changes))
                        .all(),
                "change the settings of " + topic.name());
    }
}
