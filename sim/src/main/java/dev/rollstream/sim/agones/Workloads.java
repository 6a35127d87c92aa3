package dev.rollstream.sim.agones;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Deployments and DaemonSets, their pods, and the Eviction API. These pods take none of the game servers' room. */
public final class Workloads {
    private static final Duration START_TIME = Duration.ofSeconds(2);
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(1);

    private final World world;
    private final Store<OtherPod> pods;
    private final WorkQueue queue;
    private final Map<String, Integer> deployments = new TreeMap<>();
    private final Set<String> daemonSets = new TreeSet<>();
    private final Map<String, Integer> minAvailable = new HashMap<>();
    private int created;

    public Workloads(World world, Store<OtherPod> pods) {
        this.world = world;
        this.pods = pods;
        queue = new WorkQueue(world.timeline(), () -> START_TIME, key -> reconcile());
        world.nodes().listen(change -> {
            if (change.after() == null || !change.latest().ready()) {
                on(change.latest().name()).forEach(pods::deleteNow);
            }
            wake();
        });
        pods.listen(change -> wake());
    }

    /** Its pods spread over the Nodes that take pods. */
    public void deploy(String app, int replicas) {
        deployments.put(app, replicas);
        reconcile();
    }

    /** One pod, which nothing replaces. */
    public void run(String app, String node) {
        start(app, false, node);
    }

    public void addDaemonSet(String app) {
        daemonSets.add(app);
        reconcile();
    }

    /** Sets the PodDisruptionBudget that has the app's name. 0 lifts it. */
    public void protect(String app, int minAvailable) {
        this.minAvailable.put(app, minAvailable);
    }

    public List<OtherPod> on(String node) {
        return pods.list().stream().filter(pod -> pod.node().equals(node)).toList();
    }

    /** False if its PodDisruptionBudget forbids it. */
    public boolean evict(OtherPod pod) {
        if (!pod.terminating() && running(pod.app()).size() <= minAvailable.getOrDefault(pod.app(), 0)) {
            return false;
        }
        pods.delete(pod);
        world.timeline().after(GRACE_PERIOD, () -> pods.deleteNow(pod));
        return true;
    }

    private void wake() {
        if (!deployments.isEmpty() || !daemonSets.isEmpty()) {
            queue.add("");
        }
    }

    private void reconcile() {
        List<SimNode> nodes = world.nodes().list();
        for (String app : daemonSets) {
            nodes.stream()
                    .filter(node -> node.ready() && count(app, node) == 0)
                    .forEach(node -> start(app, true, node.name()));
        }
        deployments.forEach((app, replicas) -> {
            for (int i = running(app).size(); i < replicas; i++) {
                nodes.stream()
                        .filter(SimNode::takesPods)
                        .min(Comparator.comparing(
                                        (SimNode node) -> node.marking().tainted())
                                .thenComparing(node -> count(app, node)))
                        .ifPresent(node -> start(app, false, node.name()));
            }
        });
    }

    private long count(String app, SimNode node) {
        return running(app).stream()
                .filter(pod -> pod.node().equals(node.name()))
                .count();
    }

    private List<OtherPod> running(String app) {
        return pods.list().stream()
                .filter(pod -> pod.app().equals(app) && !pod.terminating())
                .toList();
    }

    private void start(String app, boolean daemon, String node) {
        pods.create(new OtherPod(app + "-" + ++created, "", 0, app, daemon, node, false));
    }
}
