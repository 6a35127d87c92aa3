package dev.rollstream.actuator;

import dev.rollstream.schemas.RolloutKey;
import java.util.Set;
import java.util.stream.Collectors;

/** The rollouts that one actuator serves. No namespaces means all. */
record Scope(String cluster, Set<String> namespaces) {
    Scope {
        namespaces = Set.copyOf(namespaces);
    }

    boolean covers(RolloutKey key) {
        return key.cluster().equals(cluster) && (namespaces.isEmpty() || namespaces.contains(key.namespace()));
    }

    /** Actuators with different scopes must not share a group: each would drop commands meant for the other. */
    String consumerGroup(String topicPrefix) {
        return topicPrefix + "rollstream-actuator-" + cluster
                + namespaces.stream().sorted().map(namespace -> "." + namespace).collect(Collectors.joining());
    }
}
