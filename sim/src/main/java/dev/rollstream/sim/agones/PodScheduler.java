package dev.rollstream.sim.agones;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds pods to nodes, oldest first, while there is room. A terminating pod takes room until it is gone. */
final class PodScheduler {
    private final World world;
    private final WorkQueue queue;
    private final Map<String, SimPod> waiting = new LinkedHashMap<>();
    private final Map<String, SimPod> untold = new LinkedHashMap<>();
    private List<String> nodes = List.of();
    private int room = Integer.MAX_VALUE;
    private int placed;
    private int turn;

    PodScheduler(World world, Quirks quirks) {
        this.world = world;
        queue = new WorkQueue(world.timeline(), () -> quirks.lag, key -> schedule());
        world.pods().follow(this::podChanged);
        world.nodes().follow(change -> {
            nodes = world.nodes().list().stream()
                    .filter(node -> node.ready() && !node.cordoned())
                    .map(SimNode::name)
                    .toList();
            wake();
        });
    }

    void setRoom(int pods) {
        room = pods;
        wake();
    }

    private void podChanged(Change<SimPod> change) {
        SimPod before = change.before();
        SimPod after = change.after();
        placed += (after != null && after.placed() ? 1 : 0) - (before != null && before.placed() ? 1 : 0);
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

    private void wake() {
        if (!waiting.isEmpty()) {
            queue.add("");
        }
    }

    private void schedule() {
        while (!waiting.isEmpty() && placed < room && !nodes.isEmpty()) {
            turn = (turn + 1) % nodes.size();
            world.pods().replace(waiting.values().iterator().next().boundTo(nodes.get(turn)));
        }
        for (SimPod pod : List.copyOf(untold.values())) {
            world.pods().replace(pod.withStatus(SimPod.Status.UNSCHEDULABLE));
        }
    }
}
