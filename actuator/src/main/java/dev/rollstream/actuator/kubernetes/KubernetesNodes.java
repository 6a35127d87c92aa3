package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.actuator.node.LiveNode;
import dev.rollstream.actuator.node.LiveRollout;
import dev.rollstream.actuator.node.NativeFleet;
import dev.rollstream.actuator.node.NodeCluster;
import dev.rollstream.actuator.node.NodePod;
import dev.rollstream.actuator.node.NodeServer;
import dev.rollstream.kubernetes.GameServer;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.NodeClaim;
import dev.rollstream.kubernetes.NodeMarking;
import dev.rollstream.kubernetes.NodeRollout;
import dev.rollstream.kubernetes.ReducedClaim;
import dev.rollstream.kubernetes.ReducedNode;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.DrainTerms;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.RolloutState;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@link NodeCluster} on a real API server. */
public final class KubernetesNodes implements NodeCluster {
    private static final String NODES = "/api/v1/nodes";
    private static final String ROLLSTREAM = "/apis/rollstream.dev/v1";
    private static final int TOO_MANY_REQUESTS = 429;

    private final String cluster;
    private final List<String> rolloutCollections;
    private final LiveObjects objects;
    private final NodeReads reads;

    /** No namespaces means all. They limit where rollouts are looked for: a Node has pods of any namespace. */
    public KubernetesNodes(KubernetesClient client, String cluster, Set<String> namespaces) {
        this.cluster = cluster;
        rolloutCollections = namespaces.isEmpty()
                ? List.of(ROLLSTREAM + "/noderollouts")
                : namespaces.stream()
                        .sorted()
                        .map(namespace -> Paths.in(ROLLSTREAM, namespace, "noderollouts"))
                        .toList();
        objects = new LiveObjects(new ApiServer(client), client.getKubernetesSerialization());
        reads = new NodeReads(objects);
    }

    @Override
    public Optional<LiveRollout> readRollout(RolloutKey key) {
        return reads.one(new Paths(key).rollout(), NodeRollout.class)
                .map(live -> NodeReductions.rollout(cluster, live));
    }

    @Override
    public List<LiveRollout> readRollouts() {
        return rolloutCollections.stream()
                .flatMap(
                        path -> reads
                                .list(
                                        PagedList.all(path),
                                        NodeRollout.class,
                                        live -> NodeReductions.rollout(cluster, live))
                                .stream())
                .toList();
    }

    @Override
    public Optional<LiveNode> readNode(RolloutKey key, String name) {
        return reads.one(node(name), Node.class).map(live -> NodeReductions.node(key, live));
    }

    @Override
    public List<String> readNodesOf(String instanceId) {
        return reads.list(PagedList.all(NODES), Node.class, ReducedNode::of).stream()
                .filter(host -> host.instanceId().equals(instanceId)
                        || (host.instanceId().isEmpty() && runsGameServers(host.name())))
                .map(ReducedNode::name)
                .toList();
    }

    private boolean runsGameServers(String node) {
        return readPods(node).stream().anyMatch(pod -> pod.role() == NodePod.Role.GAME_SERVER);
    }

    @Override
    public List<NodePod> readPods(String node) {
        return reads.list(PagedList.onNode("/api/v1/pods", node), Pod.class, NodeReductions::pod);
    }

    @Override
    public List<NodeServer> readServers(List<NodePod> pods) {
        List<String> paths = pods.stream()
                .flatMap(pod -> Stream.ofNullable(pod.server()).map(name -> server(pod.namespace(), name)))
                .distinct()
                .toList();
        return reads.each(paths, GameServer.class).stream()
                .map(NodeReductions::server)
                .toList();
    }

    @Override
    public Optional<NativeFleet> readFleetOf(NodeServer server) {
        return new NativeFleetReader(reads).of(server);
    }

    /** The patch holds others' taints, so it is made from the whole Node. */
    @Override
    public WriteResult<?> markNode(RolloutKey key, LiveNode node, NodeMarks marks, Instant decidedAt) {
        Node live = reads.one(node(node.name()), Node.class).orElse(null);
        if (live == null || CacheReductions.version(live) != node.version()) {
            return WriteResult.notDone(WriteResult.Cause.CONFLICT, "expected it as last seen, and found it changed");
        }
        return NodeMarking.mergePatch(
                        live, marking -> marking.with(key, marks, Instant.now()).markedAt(decidedAt))
                .map(patch -> objects.write(Request.mergePatch(node(node.name()), patch)))
                .orElse(WriteResult.done(Request.object()));
    }

    @Override
    public WriteResult<?> deleteNode(LiveNode node) {
        return objects.write(Request.delete(node(node.name()), onlyUid(node.uid())));
    }

    @Override
    public Optional<ReducedClaim> readNodeClaim(String name) {
        return reads.one(nodeClaim(name), NodeClaim.class).map(ReducedClaim::of);
    }

    @Override
    public WriteResult<?> deleteNodeClaim(ReducedClaim claim) {
        return objects.write(Request.delete(nodeClaim(claim.name()), onlyUid(claim.uid())));
    }

    @Override
    public List<WriteResult<NodeServer>> markServers(RolloutKey key, List<NodeServer> servers, DrainTerms terms) {
        return patchEach(
                servers,
                server -> server.hosted().marks().patchTo(server.hosted().marksUnder(key, terms)));
    }

    @Override
    public List<WriteResult<NodeServer>> unmarkServers(RolloutKey key, List<NodeServer> servers) {
        return patchEach(
                servers,
                server -> server.hosted().marks().patchTo(server.hosted().marksWithout(key)));
    }

    @Override
    public List<WriteResult<NodeServer>> shutDown(List<NodeServer> servers) {
        return patchEach(servers, server -> Manifests.shutdown());
    }

    @Override
    public List<WriteResult<NodePod>> evict(List<NodePod> pods) {
        List<ApiReply> replies = objects.api()
                .sendAll(pods.stream().map(KubernetesNodes::eviction).toList());
        return IntStream.range(0, pods.size())
                .mapToObj(i -> evicted(pods.get(i), replies.get(i)))
                .toList();
    }

    @Override
    public WriteResult<?> addFinalizer(LiveRollout rollout) {
        return replaceOurFinalizers(rollout, List.of(Marks.CLEANUP));
    }

    @Override
    public WriteResult<?> removeFinalizer(LiveRollout rollout) {
        return replaceOurFinalizers(rollout, List.of());
    }

    @Override
    public WriteResult<?> writeStatus(LiveRollout rollout, RolloutState state, List<Condition> conditions) {
        return objects.write(RolloutRequests.status(rollout.key(), rollout.version(), state, conditions));
    }

    private WriteResult<JsonNode> replaceOurFinalizers(LiveRollout rollout, List<String> ours) {
        return reads.one(new Paths(rollout.key()).rollout(), NodeRollout.class)
                .filter(live -> live.getMetadata().getUid().equals(rollout.uid()))
                .map(live -> objects.write(RolloutRequests.finalizers(rollout.key(), live, ours)))
                .orElseGet(LiveObjects::rolloutGone);
    }

    private List<WriteResult<NodeServer>> patchEach(List<NodeServer> servers, Function<NodeServer, ObjectNode> patch) {
        List<Request> requests = servers.stream()
                .map(server -> Request.mergePatch(
                        server(server.namespace(), server.core().name()),
                        server.core().version(),
                        patch.apply(server)))
                .toList();
        return objects.api().sendAll(requests).stream()
                .map(reply ->
                        reply.asWrite().map(json -> NodeReductions.server(objects.convert(json, GameServer.class))))
                .toList();
    }

    private static Request eviction(NodePod pod) {
        ObjectNode eviction = Request.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.putObject("metadata").put("namespace", pod.namespace()).put("name", pod.name());
        eviction.set("deleteOptions", onlyUid(pod.uid()));
        return Request.post(
                Paths.in("/api/v1", pod.namespace(), "pods/") + Paths.encode(pod.name()) + "/eviction",
                eviction.toString());
    }

    /** A 429 that speaks of no budget is the API server's own throttling. */
    private static WriteResult<NodePod> evicted(NodePod pod, ApiReply reply) {
        Optional<String> budget = reply.succeeded() ? Optional.empty() : reply.disruptionBudget();
        if (budget.isPresent()) {
            return reply.code() == TOO_MANY_REQUESTS
                    ? WriteResult.notDone(
                            WriteResult.Cause.CONFLICT, "a PodDisruptionBudget forbids it: " + budget.get())
                    : WriteResult.notDone(WriteResult.Cause.REJECTED, budget.get());
        }
        WriteResult<NodePod> write = reply.asWrite().map(status -> pod);
        return write.endedIn(WriteResult.Cause.NAME_TAKEN)
                ? WriteResult.notDone(
                        WriteResult.Cause.GONE, "expected it as last seen, and found another with its name")
                : write;
    }

    private static ObjectNode onlyUid(String uid) {
        return Request.object().set("preconditions", Request.object().put("uid", uid));
    }

    private static String node(String name) {
        return NODES + "/" + Paths.encode(name);
    }

    private static String nodeClaim(String name) {
        return "/apis/karpenter.sh/v1/nodeclaims/" + Paths.encode(name);
    }

    private static String server(String namespace, String name) {
        return Paths.in("/apis/agones.dev/v1", namespace, "gameservers/") + Paths.encode(name);
    }
}
