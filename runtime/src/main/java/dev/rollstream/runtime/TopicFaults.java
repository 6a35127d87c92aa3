package dev.rollstream.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is wrong with the settings that Kafka reports, which need not be those that were asked for.
 *
 * @param losingRecords a sentence for each topic whose cleanup policy is wrong
 * @param oneInSync the topics that could lose an acknowledged write, though they have the replicas to keep it
 * @param hidden the topics whose settings this user may not read
 */
public record TopicFaults(List<String> losingRecords, List<String> oneInSync, List<String> hidden) {
    private static final Logger LOG = LoggerFactory.getLogger(TopicFaults.class);

    /** {@code needed} has the settings of each topic that was found, by name. */
    public static TopicFaults of(
            TopicAdmin admin, Map<String, TopicDescription> found, Map<String, Map<String, String>> needed) {
        Map<String, Config> reported = admin.settingsOf(found.values());
        List<String> losing = new ArrayList<>();
        List<String> oneInSync = new ArrayList<>();
        List<String> hidden = new ArrayList<>();
        found.forEach((name, topic) -> {
            Config config = reported.get(name);
            if (config == null) {
                hidden.add(name);
                return;
            }
            String wanted = needed.getOrDefault(name, Map.of()).get(TopicConfig.CLEANUP_POLICY_CONFIG);
            valueOf(config, TopicConfig.CLEANUP_POLICY_CONFIG)
                    .filter(policy -> !policy.equals(wanted)
                            && !(TopicConfig.CLEANUP_POLICY_COMPACT.equals(wanted) && isBeingTrimmed(config)))
                    .ifPresent(policy -> losing.add("%s has cleanup.policy=%s, which loses records: set it to %s"
                            .formatted(name, policy, wanted)));
            if (valueOf(config, TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG).equals(Optional.of("1"))
                    && TopicAdmin.mostReplicas(Map.of(name, topic)) >= TopicSettings.SAFE_REPLICAS) {
                oneInSync.add(name);
            }
        });
        return new TopicFaults(List.copyOf(losing), List.copyOf(oneInSync), List.copyOf(hidden));
    }

    /** Refuses what is sure to lose records, and logs what only may. */
    void enforce() {
        if (!losingRecords.isEmpty()) {
            throw new SetupException(String.join("; ", losingRecords));
        }
        if (!oneInSync.isEmpty()) {
            LOG.warn(
                    "one lost broker can lose a write, since min.insync.replicas is 1: set it to 2 on {}",
                    String.join(", ", oneInSync));
        }
    }

    private static boolean isBeingTrimmed(Config config) {
        return CompactedTopicTrimmer.DELETING_ON_REQUEST.entrySet().stream()
                .allMatch(setting -> valueOf(config, setting.getKey()).equals(Optional.of(setting.getValue())));
    }

    /** Hosted Kafkas hide some. */
    static Optional<String> valueOf(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }
}
