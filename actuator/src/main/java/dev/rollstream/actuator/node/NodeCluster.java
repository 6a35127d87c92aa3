package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.kubernetes.ReducedClaim;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The seam to Kubernetes for node rollouts. Reads are live, and may throw {@link ReadException}. A method that takes a
 * list may work on several at once, and answers for each, in the same order.
 */
public interface NodeCluster {
    Optional<LiveRollout> readRollout(RolloutKey key);

    /** The NodeRollouts of every namespace that is served. */
    List<LiveRollout> readRollouts();

    /** With the marks of the rollout that has this key. */
    Optional<LiveNode> readNode(RolloutKey key, String name);

    /** The names of the Nodes that have the instance as their provider, or name no instance and run a game server. */
    List<String> readNodesOf(String instanceId);

    /** The pods that are bound to the Node, in every namespace and state. */
    List<NodePod> readPods(String node);

    /** The GameServers of these game-server pods, less those that are gone. */
    List<NodeServer> readServers(List<NodePod> pods);

    /** The Fleet that owns the server's set, or else that set alone. Empty if it has no set, or the set is gone. */
    Optional<NativeFleet> readFleetOf(NodeServer server);

    /** Gives the Node exactly these of the rollout's marks. CONFLICT unless it still has this version. */
    WriteResult<?> markNode(RolloutKey key, LiveNode node, NodeMarks marks, Instant decidedAt);

    /** CONFLICT unless it has this uid. */
    WriteResult<?> deleteNode(LiveNode node);

    Optional<ReducedClaim> readNodeClaim(String name);

    /** CONFLICT unless it has this uid. */
    WriteResult<?> deleteNodeClaim(ReducedClaim claim);

    /** Gives each server its {@link HostedServer#marksUnder} these terms. CONFLICT unless it still has this version. */
    List<WriteResult<NodeServer>> markServers(RolloutKey key, List<NodeServer> servers, DrainTerms terms);

    /** Takes the rollout's marks off. CONFLICT unless it still has this version. */
    List<WriteResult<NodeServer>> unmarkServers(RolloutKey key, List<NodeServer> servers);

    /** Sets each server's state to Shutdown. CONFLICT unless it still has this version. */
    List<WriteResult<NodeServer>> shutDown(List<NodeServer> servers);

    /** CONFLICT, with a message that names the PodDisruptionBudget, if one forbids it. GONE unless it has this uid. */
    List<WriteResult<NodePod>> evict(List<NodePod> pods);

    /** CONFLICT unless the rollout has this uid, or if another write came between. */
    WriteResult<?> addFinalizer(LiveRollout rollout);

    /** CONFLICT as for {@link #addFinalizer}. */
    WriteResult<?> removeFinalizer(LiveRollout rollout);

    /** Replaces the status. CONFLICT unless the rollout still has this version. */
    WriteResult<?> writeStatus(LiveRollout rollout, RolloutState state, List<Condition> conditions);
}
