package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.CachedServer;
import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.OverflowOrder;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.kubernetes.DrainMarks;
import dev.rollstream.kubernetes.HostedServer;
import dev.rollstream.kubernetes.NodeFit;
import dev.rollstream.kubernetes.ReducedClaim;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A cluster in which every write is a compare-and-set. */
final class FakeNodes implements NodeCluster {
    final List<LiveRollout> others = new ArrayList<>();
    final Map<String, LiveNode> nodes = new TreeMap<>();
    final Map<NodePod, String> pods = new LinkedHashMap<>();
    final Map<String, NodeServer> servers = new TreeMap<>();
    final Set<String> protectedPods = new HashSet<>();
    final List<NativeFleet> fleets = new ArrayList<>();
    final Map<String, ReducedClaim> claims = new TreeMap<>();
    LiveRollout rollout;

    private final Faults faults;
    private long version = 1;

    FakeNodes(Faults faults) {
        this.faults = faults;
    }

    void node(String name, String instanceId, NodeMarks marks) {
        node(name, instanceId, marks, null);
    }

    void node(String name, String instanceId, NodeMarks marks, Instant markedAt) {
        nodes.put(
                name,
                new LiveNode(
                        name,
                        "uid-" + name,
                        ++version,
                        instanceId,
                        marks,
                        markedAt,
                        null,
                        null,
                        marks.getDraining(),
                        false,
                        Map.of("pool", "game")));
    }

    void pod(String name, String node, NodePod.Role role, boolean terminating) {
        pods.put(
                new NodePod(
                        "games",
                        name,
                        "uid-" + name,
                        role,
                        terminating,
                        role == NodePod.Role.GAME_SERVER ? name : null,
                        false),
                node);
    }

    void server(String name, String node, ServerPhase phase, String set, boolean managed) {
        pod(name, node, NodePod.Role.GAME_SERVER, false);
        put(name, phase, set, managed, DrainMarks.NONE);
    }

    /** A Fleet with one set of the same name. */
    void fleet(String name, int replicas, CountOrPercent maxUnavailable, int setReplicas) {
        var set = new CachedSet(
                "uid-" + name,
                name,
                1,
                new SetState(1L, "", setReplicas, "", false, false, Map.of(), null),
                OverflowOrder.USUAL,
                true);
        fleets.add(new NativeFleet("Fleet games/" + name, replicas, maxUnavailable, List.of(set), List.of()));
    }

    NodeServer turn(String name, ServerPhase phase) {
        NodeServer it = servers.get(name);
        return put(name, phase, it.setName(), it.managed(), it.hosted().marks());
    }

    NodeServer setMarks(String name, String displacedBy, boolean turnsAway) {
        return setMarks(name, new DrainMarks(Objects.requireNonNullElse(displacedBy, ""), turnsAway, false, "", null));
    }

    private NodeServer setMarks(String name, DrainMarks marks) {
        NodeServer it = servers.get(name);
        return put(name, it.core().phase(), it.setName(), it.managed(), marks);
    }

    List<String> inPhase(ServerPhase phase) {
        return servers.values().stream()
                .filter(it -> it.core().phase() == phase)
                .map(it -> it.core().name())
                .toList();
    }

    void touchRollout(CachedStatus status) {
        rollout = new LiveRollout(rollout.key(), rollout.uid(), ++version, rollout.state(), status);
    }

    @Override
    public Optional<LiveRollout> readRollout(RolloutKey key) {
        return Optional.ofNullable(rollout);
    }

    @Override
    public List<LiveRollout> readRollouts() {
        return Stream.concat(Stream.of(rollout), others.stream()).toList();
    }

    @Override
    public Optional<LiveNode> readNode(RolloutKey key, String name) {
        faults.read("readNode");
        return Optional.ofNullable(nodes.get(name));
    }

    @Override
    public List<String> readNodesOf(String instanceId) {
        return nodes.values().stream()
                .filter(node -> instanceId.equals(node.instanceId()))
                .map(LiveNode::name)
                .toList();
    }

    @Override
    public List<NodePod> readPods(String node) {
        faults.read("readPods");
        return pods.keySet().stream().filter(pod -> pods.get(pod).equals(node)).toList();
    }

    @Override
    public List<NodeServer> readServers(List<NodePod> gamePods) {
        return gamePods.stream()
                .map(pod -> servers.get(pod.server()))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public Optional<NativeFleet> readFleetOf(NodeServer server) {
        faults.read("readFleetOf");
        return fleets.stream()
                .filter(fleet -> fleet.sets().get(0).name().equals(server.setName()))
                .map(it -> new NativeFleet(
                        it.title(), it.replicas(), it.maxUnavailable(), it.sets(), List.copyOf(servers.values())))
                .findFirst();
    }

    @Override
    public WriteResult<?> markNode(RolloutKey key, LiveNode node, NodeMarks marks, Instant decidedAt) {
        return faults.write("markNode", node.name(), () -> {
            if (nodes.get(node.name()).version() != node.version()) {
                return conflict();
            }
            node(node.name(), node.instanceId(), marks, decidedAt);
            return WriteResult.done(node);
        });
    }

    @Override
    public WriteResult<?> deleteNode(LiveNode node) {
        return faults.write("deleteNode", node.name(), () -> WriteResult.done(nodes.remove(node.name())));
    }

    @Override
    public Optional<ReducedClaim> readNodeClaim(String name) {
        return Optional.ofNullable(claims.get(name));
    }

    @Override
    public WriteResult<?> deleteNodeClaim(ReducedClaim claim) {
        return faults.write("deleteNodeClaim", claim.name(), () -> WriteResult.done(claims.remove(claim.name())));
    }

    @Override
    public List<WriteResult<NodeServer>> markServers(RolloutKey key, List<NodeServer> some, DrainTerms terms) {
        return each("mark", some, it -> setMarks(it.core().name(), it.hosted().marksUnder(key, terms)));
    }

    @Override
    public List<WriteResult<NodeServer>> unmarkServers(RolloutKey key, List<NodeServer> some) {
        return each("unmark", some, it -> setMarks(it.core().name(), it.hosted().marksWithout(key)));
    }

    @Override
    public List<WriteResult<NodeServer>> shutDown(List<NodeServer> some) {
        return each("shutDown", some, it -> turn(it.core().name(), ServerPhase.SHUTDOWN));
    }

    @Override
    public List<WriteResult<NodePod>> evict(List<NodePod> some) {
        return some.stream()
                .map(pod -> faults.<NodePod>write("evict", pod.name(), () -> {
                    if (protectedPods.contains(pod.name())) {
                        return WriteResult.notDone(
                                WriteResult.Cause.CONFLICT, "the budget of " + pod.name() + " forbids it");
                    }
                    pods.remove(pod);
                    return WriteResult.done(pod);
                }))
                .toList();
    }

    @Override
    public WriteResult<?> addFinalizer(LiveRollout known) {
        return change("addFinalizer", known, () -> rollout.state().setClaimed(true));
    }

    @Override
    public WriteResult<?> removeFinalizer(LiveRollout known) {
        return change("removeFinalizer", known, () -> rollout.state().setClaimed(false));
    }

    @Override
    public WriteResult<?> writeStatus(LiveRollout known, RolloutState state, List<Condition> conditions) {
        return change("writeStatus", known, () -> touchRollout(CachedStatus.of(state, conditions)));
    }

    private WriteResult<?> change(String call, LiveRollout known, Runnable change) {
        return faults.write(call, known.uid(), () -> {
            if (known.version() != rollout.version()) {
                return conflict();
            }
            change.run();
            return WriteResult.done(rollout);
        });
    }

    private List<WriteResult<NodeServer>> each(String call, List<NodeServer> some, UnaryOperator<NodeServer> change) {
        return some.stream()
                .map(it -> faults.<NodeServer>write(
                        call,
                        it.core().name(),
                        () -> servers.get(it.core().name()).equals(it)
                                ? WriteResult.done(change.apply(it))
                                : conflict()))
                .toList();
    }

    private NodeServer put(String name, ServerPhase phase, String set, boolean managed, DrainMarks marks) {
        var state = new ServerState(
                "",
                phase,
                set == null ? null : "uid-" + set,
                false,
                !marks.displacedBy().isEmpty(),
                false,
                true,
                Map.of(),
                false,
                null,
                0L);
        var core = new CachedServer("uid-" + name, name, ++version, state, null, "", true, null);
        servers.put(
                name,
                new NodeServer(
                        core,
                        set,
                        new HostedServer(
                                "games",
                                name,
                                Objects.requireNonNullElse(set, name),
                                managed,
                                "",
                                phase,
                                Instant.EPOCH,
                                NodeFit.ANYWHERE,
                                marks)));
        return servers.get(name);
    }

    private static <T> WriteResult<T> conflict() {
        return WriteResult.notDone(WriteResult.Cause.CONFLICT, "changed");
    }
}
