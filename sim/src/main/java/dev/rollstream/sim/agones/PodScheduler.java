package dev.rollstream.sim.agones;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Binds pods to nodes, oldest first, while there is room. A terminating pod takes room until it is gone. A tainted node
 * is used only when no other has room.
 */
final class PodScheduler {
    private final World world;
    private final WorkQueue queue;
    private final Map<String, SimPod> waiting = new LinkedHashMap<>();
    private final Map<String, SimPod> untold = new LinkedHashMap<>();
    private final Map<String, Integer> podsByNode = new HashMap<>();
    private List<SimNode> nodes = List.of();
    private int room = Integer.MAX_VALUE;
    private int placed;
    private int turn;

    PodScheduler(World world, Quirks quirks) {
        this.world = world;
        queue = new WorkQueue(world.timeline(), () -> quirks.lag, key -> schedule());
        world.pods().follow(this::podChanged);
        world.nodes().follow(change -> {
            nodes = world.nodes().list().stream().filter(SimNode::takesPods).toList();
            wake();
        });
    }

    void setRoom(int pods) {
        room = pods;
        wake();
    }

    private void podChanged(Change<SimPod> change) {
        SimPod after = change.after();
        count(change.before(), -1);
        count(after, 1);
        String uid = change.latest().uid();
        untold.remove(uid);
        if (after == null || after.placed() || after.terminating()) {
            waiting.remove(uid);
        } else {
            waiting.put(uid, after);
            if (!after.unschedulable()) {
                untold.put(uid, after);
            }
        }
        wake();
    }

    private void count(@Nullable SimPod pod, int amount) {
        if (pod != null && pod.node() != null) {
            placed += amount;
            podsByNode.merge(pod.node(), amount, Integer::sum);
        }
    }

    private boolean turnToRoom(Predicate<SimNode> wanted) {
        for (int step = 1; step <= nodes.size(); step++) {
            SimNode node = nodes.get((turn + step) % nodes.size());
            if (wanted.test(node) && podsByNode.getOrDefault(node.name(), 0) < node.room()) {
                turn = (turn + step) % nodes.size();
                return true;
            }
        }
        return false;
    }

    private void wake() {
        if (!waiting.isEmpty()) {
            queue.add("");
        }
    }

    private void schedule() {
        while (!waiting.isEmpty()
                && placed < room
                && (turnToRoom(node -> !node.marking().tainted()) || turnToRoom(node -> true))) {
            world.pods()
                    .replace(waiting.values()
                            .iterator()
                            .next()
                            .boundTo(nodes.get(turn).name()));
        }
        for (SimPod pod : List.copyOf(untold.values())) {
            world.pods().replace(pod.withStatus(SimPod.Status.UNSCHEDULABLE));
        }
    }
}
