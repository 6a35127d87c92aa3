package dev.rollstream.cli.doctor;

import dev.rollstream.audit.Wording;
import dev.rollstream.cli.doctor.CheckReport.Status;
import dev.rollstream.runtime.KafkaSettings;
import dev.rollstream.runtime.MetadataTopic;
import dev.rollstream.runtime.ReplicaShortage;
import dev.rollstream.runtime.StateCodec;
import dev.rollstream.runtime.TopicAdmin;
import dev.rollstream.runtime.TopicCreator;
import dev.rollstream.runtime.TopicFaults;
import dev.rollstream.runtime.TopicOwnership;
import dev.rollstream.runtime.TopicSettings;
import dev.rollstream.schemas.Topic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.TopicDescription;

/** Whether the topics exist or could be created, and keep their records safely. */
record TopicChecks(KafkaSettings settings, TopicAdmin admin, CheckReport report) {
    static final String CHECK = "topics";

    void run(Map<String, TopicDescription> found) {
        int partitions = admin.partitionsBeside(found);
        admin.checkChangelogs(partitions);
        Map<String, TopicDescription> all = new TreeMap<>(found);
        try (var metadata = new MetadataTopic(settings, admin)) {
            report.attempt(CHECK, () -> new TopicOwnership(settings, admin, metadata).check(found));
            all.putAll(metadata.describe());
        }
        Map<String, Map<String, String>> needed = settings.neededBy(Topic.ALL);
        needed.put(settings.metadataTopic(), Topic.COMPACTED);
        if (all.size() < needed.size()) {
            Map<String, Map<String, String>> missing = new TreeMap<>(needed);
            missing.keySet().removeAll(all.keySet());
            TopicCreator.beside(found, admin, settings).rehearse(missing, partitions);
            report.add(
                    CHECK,
                    Status.OK,
                    "%d of %d are missing, and the first service to start can create them"
                            .formatted(missing.size(), needed.size()));
        } else {
            report.add(
                    CHECK,
                    Status.OK,
                    "all %d exist, and rollouts are divided among %s"
                            .formatted(all.size(), Wording.count(partitions, "partition")));
        }
        if (!found.isEmpty()) {
            checkReplicas(all);
            checkConfigs(TopicFaults.of(admin, all, needed));
        }
        Optional.ofNullable(found.get(settings.name(Topic.STATE)))
                .flatMap(state -> StateCodec.of(admin, state).fault())
                .ifPresent(fault -> report.add(CHECK, Status.WARN, fault));
    }

    private void checkReplicas(Map<String, TopicDescription> found) {
        List<String> few = found.values().stream()
                .filter(topic -> replicas(topic) < TopicSettings.SAFE_REPLICAS)
                .map(TopicDescription::name)
                .toList();
        warnOf(
                few,
                "fewer than " + TopicSettings.SAFE_REPLICAS
                        + " replicas, so one lost broker can stop rollouts: reassign them");
        List<String> leaderless = found.values().stream()
                .filter(topic -> topic.partitions().stream()
                        .anyMatch(partition ->
                                partition.leader() == null || partition.leader().isEmpty()))
                .map(TopicDescription::name)
                .toList();
        if (!leaderless.isEmpty()) {
            report.add(CHECK, Status.FAIL, names(leaderless) + " a partition with no leader: start its brokers");
        } else {
            ReplicaShortage.among(found.values(), admin).ifPresent(why -> report.add(CHECK, Status.FAIL, why));
        }
    }

    private void checkConfigs(TopicFaults faults) {
        faults.losingRecords().forEach(fault -> report.add(CHECK, Status.FAIL, fault));
        warnOf(faults.oneInSync(), "min.insync.replicas=1, so one lost broker can lose a write: set it to 2");
        if (!faults.hidden().isEmpty()) {
            report.add(
                    CHECK,
                    Status.SKIP,
                    "cleanup.policy and min.insync.replicas are hidden from this user: grant DescribeConfigs to check them");
        }
    }

    private void warnOf(List<String> topics, String what) {
        if (!topics.isEmpty()) {
            report.add(CHECK, Status.WARN, names(topics) + " " + what);
        }
    }

    private static String names(List<String> topics) {
        return topics.size() > Topic.ALL.size()
                ? "all topics have"
                : String.join(", ", topics) + (topics.size() == 1 ? " has" : " have");
    }

    private static int replicas(TopicDescription topic) {
        return topic.partitions().get(0).replicas().size();
    }
}
