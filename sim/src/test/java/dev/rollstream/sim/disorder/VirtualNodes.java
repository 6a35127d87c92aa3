package dev.rollstream.sim.disorder;

import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.actuator.node.LiveNode;
import dev.rollstream.actuator.node.LiveRollout;
import dev.rollstream.actuator.node.NativeFleet;
import dev.rollstream.actuator.node.NodeCluster;
import dev.rollstream.actuator.node.NodePod;
import dev.rollstream.actuator.node.NodeServer;
import dev.rollstream.kubernetes.ReducedClaim;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.SimNode;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.agones.Store;
import dev.rollstream.sim.agones.Stored;
import dev.rollstream.sim.virtual.VirtualCluster;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The actuator's seam to Kubernetes for node rollouts, on the model, with the preconditions that it promises. */
final class VirtualNodes implements NodeCluster {
    private final Surroundings world;
    private final VirtualCluster cluster;
    private final Store<SimNodeRollout> rollouts;
    private final Store<SimClaim> claims;
    private final VirtualFleets.Network network;
    private final Transcript transcript;

    VirtualNodes(
            Surroundings world, Store<SimNodeRollout> rollouts, Store<SimClaim> claims, VirtualFleets.Network network) {
        this.claims = claims;
        this.world = world;
        this.cluster = world.cluster();
        this.rollouts = rollouts;
        this.network = network;
        this.transcript = world.transcript();
    }

    @Override
    public Optional<LiveRollout> readRollout(RolloutKey key) {
        return Optional.ofNullable(rollouts.get(key.name())).map(NodeForms::live);
    }

    @Override
    public List<LiveRollout> readRollouts() {
        return rollouts.list().stream().map(NodeForms::live).toList();
    }

    @Override
    public Optional<LiveNode> readNode(RolloutKey key, String name) {
        return Optional.ofNullable(cluster.nodes().get(name)).map(node -> NodeForms.live(key, node));
    }

    @Override
    public List<String> readNodesOf(String instanceId) {
        return cluster.nodes().list().stream()
                .filter(node -> node.instanceId().equals(instanceId))
                .map(SimNode::name)
                .toList();
    }

    @Override
    public List<NodePod> readPods(String node) {
        return NodeForms.podsOn(cluster, node);
    }

    @Override
    public List<NodeServer> readServers(List<NodePod> pods) {
        return pods.stream()
                .map(pod -> cluster.servers().get(pod.server()))
                .filter(Objects::nonNull)
                .map(this::live)
                .toList();
    }

    /** A set stands for its Fleet too, which has the default budget. */
    @Override
    public Optional<NativeFleet> readFleetOf(NodeServer server) {
        return Optional.ofNullable(cluster.sets().get(server.setName()))
                .map(set -> new NativeFleet(
                        "Fleet " + server.namespace() + "/" + set.template().fleet(),
                        set.replicas(),
                        null,
                        List.of(Forms.cached(set)),
                        cluster.servers().list().stream().map(this::live).toList()));
    }

    @Override
    public WriteResult<?> markNode(RolloutKey key, LiveNode node, NodeMarks marks, Instant decidedAt) {
        transcript.add("write: mark node", key.toString(), node.name(), node.version(), marks);
        return write(
                cluster.nodes(),
                node.name(),
                live -> live.version() == node.version(),
                live -> live.withMarking(
                        live.marking().with(key, marks, world.instant()).markedAt(decidedAt)));
    }

    @Override
    public WriteResult<?> deleteNode(LiveNode node) {
        transcript.add("write: delete node", node.name());
        return network.send(() -> checked(
                        cluster.nodes().get(node.name()), live -> live.uid().equals(node.uid()))
                .map(live -> {
                    cluster.nodes().delete(live);
                    return live;
                }));
    }

    @Override
    public Optional<ReducedClaim> readNodeClaim(String name) {
        return Optional.ofNullable(claims.get(name)).map(SimClaim::reduced);
    }

    @Override
    public WriteResult<?> deleteNodeClaim(ReducedClaim claim) {
        transcript.add("write: delete NodeClaim", claim.name());
        return network.send(() -> checked(
                        claims.get(claim.name()), live -> live.uid().equals(claim.uid()))
                .map(live -> {
                    claims.delete(live);
                    return live;
                }));
    }

    @Override
    public List<WriteResult<NodeServer>> markServers(RolloutKey key, List<NodeServer> servers, DrainTerms terms) {
        transcript.add("write: mark servers", key.toString(), named(servers), terms);
        return writeServers(
                servers, live -> NodeForms.with(live, NodeForms.hosted(live).marksUnder(key, terms)));
    }

    @Override
    public List<WriteResult<NodeServer>> unmarkServers(RolloutKey key, List<NodeServer> servers) {
        transcript.add("write: unmark servers", key.toString(), named(servers));
        return writeServers(
                servers, live -> NodeForms.with(live, NodeForms.hosted(live).marksWithout(key)));
    }

    @Override
    public List<WriteResult<NodeServer>> shutDown(List<NodeServer> servers) {
        transcript.add("write: shut down", named(servers));
        SimServer first = cluster.servers().get(servers.get(0).core().name());
        if (first != null && world.faults().strikes(Fault.PLAYER_RACED_A_WRITE)) {
            cluster.agones().fleet(first.template().fleet()).players().allocate(first);
        }
        return writeServers(servers, live -> live.withState(SimStage.SHUTDOWN));
    }

    @Override
    public List<WriteResult<NodePod>> evict(List<NodePod> pods) {
        transcript.add("write: evict", pods.stream().map(NodePod::name).toList());
        return pods.stream().map(pod -> network.send(() -> evict(pod))).toList();
    }

    @Override
    public WriteResult<?> addFinalizer(LiveRollout rollout) {
        transcript.add("write: add finalizer", rollout.key().toString());
        return write(
                rollouts,
                rollout.key().name(),
                live -> live.uid().equals(rollout.uid()) && !live.deleting(),
                live -> live.withFinalizer(true));
    }

    @Override
    public WriteResult<?> removeFinalizer(LiveRollout rollout) {
        transcript.add("write: remove finalizer", rollout.key().toString());
        return write(
                rollouts,
                rollout.key().name(),
                live -> live.uid().equals(rollout.uid()),
                live -> live.withFinalizer(false));
    }

    @Override
    public WriteResult<?> writeStatus(LiveRollout rollout, RolloutState state, List<Condition> conditions) {
        transcript.add("write: status", rollout.version(), state, VirtualFleets.terms(conditions));
        return write(
                rollouts,
                rollout.key().name(),
                live -> live.version() == rollout.version(),
                live -> live.withStatus(state, conditions));
    }

    private WriteResult<NodePod> evict(NodePod pod) {
        if (pod.role() != NodePod.Role.OTHER) {
            throw new Violation(Violation.Invariant.PODS_RESPECTED, pod.name() + " is not a pod to evict");
        }
        return checked(cluster.otherPods().get(pod.name()), live -> true)
                .then(live -> cluster.workloads().evict(live)
                        ? WriteResult.done(pod)
                        : WriteResult.notDone(
                                WriteResult.Cause.CONFLICT, "the PodDisruptionBudget " + live.app() + " forbids it"));
    }

    private List<WriteResult<NodeServer>> writeServers(List<NodeServer> servers, UnaryOperator<SimServer> edit) {
        return servers.stream()
                .map(seen -> write(
                                cluster.servers(),
                                seen.core().name(),
                                live -> live.version() == seen.core().version(),
                                edit)
                        .map(this::live))
                .toList();
    }

    private <T extends Stored> WriteResult<T> write(
            Store<T> store, String name, Predicate<T> precondition, UnaryOperator<T> edit) {
        return network.send(() -> checked(store.get(name), precondition).map(live -> {
            store.replace(edit.apply(live));
            return Objects.requireNonNullElse(store.current(live), live);
        }));
    }

    private static List<String> named(List<NodeServer> servers) {
        return VirtualFleets.named(servers.stream().map(NodeServer::core).toList());
    }

    private NodeServer live(SimServer server) {
        return NodeForms.live(cluster, server);
    }

    private static <T> WriteResult<T> checked(T live, Predicate<T> precondition) {
        return VirtualFleets.checked(Optional.ofNullable(live), precondition);
    }
}
