package dev.rollstream.runtime;

import java.util.Map;
import java.util.Optional;

/**
 * One Kubernetes cluster's hold on a name in Kafka's keys. Each claimant writes an entry of its own, and the oldest wins,
 * so two that start at once agree.
 *
 * @param uid what tells the cluster from every other
 */
public record ClusterClaim(String name, String uid) {
    private static final String CLAIMS = "cluster/";

    /**
     * Changes nothing.
     *
     * @throws SetupException when another cluster has the name, and is not the one that this replaces
     */
    public void check(MetadataTopic metadata, KafkaSettings settings) {
        Optional<String> other = holder(metadata).filter(holder -> !holder.equals(uid));
        if (other.isPresent() && !other.equals(settings.replacedCluster())) {
            throw new SetupException(
                    ("in Kafka at %s the name %s belongs to another cluster, whose kube-system has the uid %s: give this one its own"
                                    + " --cluster or --topic-prefix, or for standalone its own --data-dir; if this one has replaced it, set --replaces-cluster=%s")
                            .formatted(settings.bootstrapServers(), name, other.get(), other.get()));
        }
    }

    void make(MetadataTopic metadata, KafkaSettings settings) {
        check(metadata, settings);
        metadata.write(prefix(), Map.of(uid, "claimed"));
        settings.replacedCluster()
                .filter(old -> !old.equals(uid) && metadata.read(prefix()).containsKey(old))
                .ifPresent(old -> metadata.remove(prefix() + old));
        if (!holds(metadata)) {
            // Or compaction could make it the oldest, and so could the winner's replacement.
            metadata.remove(prefix() + uid);
            check(metadata, settings);
        }
    }

    /** Whether any cluster of another name shares the topics. */
    static boolean anyBut(String name, MetadataTopic metadata) {
        return metadata.read(CLAIMS).keySet().stream().anyMatch(claim -> !claim.startsWith(name + "/"));
    }

    boolean holds(MetadataTopic metadata) {
        return holder(metadata).equals(Optional.of(uid));
    }

    private Optional<String> holder(MetadataTopic metadata) {
        return metadata.read(prefix()).keySet().stream().findFirst();
    }

    private String prefix() {
        return CLAIMS + name + "/";
    }
}
