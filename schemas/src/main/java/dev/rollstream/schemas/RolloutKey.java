package dev.rollstream.schemas;

import dev.rollstream.schemas.avro.Leader;
import dev.rollstream.schemas.avro.RolloutState;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;

/** Names a rollout. As a string it keys every record about that rollout, so all topics are co-partitioned. */
public record RolloutKey(String cluster, String kind, String namespace, String name) {
    public static final String FLEET_ROLLOUT = "FleetRollout";
    public static final String NODE_ROLLOUT = "NodeRollout";
    /** One of Agones' own, which is only observed. */
    public static final String FLEET = "Fleet";

    private static final String HEARTBEAT = "Heartbeat";

    public static RolloutKey fleet(String cluster, String namespace, String name) {
        return new RolloutKey(cluster, FLEET_ROLLOUT, namespace, name);
    }

    public static RolloutKey nodes(String cluster, String namespace, String name) {
        return new RolloutKey(cluster, NODE_ROLLOUT, namespace, name);
    }

    public static RolloutKey nativeFleet(String cluster, String namespace, String name) {
        return new RolloutKey(cluster, FLEET, namespace, name);
    }

    public static RolloutKey ofState(RolloutState state) {
        return new RolloutKey(state.getCluster(), state.getKind(), state.getNamespace(), state.getName());
    }

    /** The key of heartbeats and pulses, which are sent to a partition by number and concern all its rollouts. */
    public static RolloutKey heartbeat(String cluster, int partition) {
        return new RolloutKey(cluster, HEARTBEAT, "", Integer.toString(partition));
    }

    /** The key of a heartbeat on rollout-events that also vouches for the watch of Fleets, which a cluster may lack. */
    public static RolloutKey heartbeatWithFleets(String cluster, int partition) {
        return new RolloutKey(cluster, HEARTBEAT, FLEET, Integer.toString(partition));
    }

    /** Empty unless the text is {@code <cluster>/<kind>/<namespace>/<name>}. */
    public static Optional<RolloutKey> parse(String text) {
        String[] parts = text.split("/", -1);
        if (parts.length != 4 || parts[0].isEmpty() || parts[1].isEmpty() || parts[3].isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new RolloutKey(parts[0], parts[1], parts[2], parts[3]));
    }

    public boolean isFleet() {
        return kind.equals(FLEET_ROLLOUT);
    }

    public boolean isNativeFleet() {
        return kind.equals(FLEET);
    }

    public boolean isHeartbeat() {
        return kind.equals(HEARTBEAT);
    }

    public boolean vouchesForFleets() {
        return isHeartbeat() && namespace.equals(FLEET);
    }

    public boolean isNodes() {
        return kind.equals(NODE_ROLLOUT);
    }

    /** As a pulse names it. */
    public String namespacedName() {
        return namespace + "/" + name;
    }

    /** The key of one that this rollout follows. */
    public RolloutKey of(Leader leader) {
        return fleet(
                leader.getCluster().isEmpty() ? cluster : leader.getCluster(), leader.getNamespace(), leader.getName());
    }

    /** As people name a FleetRollout among several clusters. */
    public String placedName() {
        return cluster + "/" + namespacedName();
    }

    /** Where Kafka's producer places a record with this key. */
    public int partition(int partitions) {
        return Utils.toPositive(Utils.murmur2(toString().getBytes(StandardCharsets.UTF_8))) % partitions;
    }

    @Override
    public String toString() {
        return cluster + "/" + kind + "/" + namespace + "/" + name;
    }
}
