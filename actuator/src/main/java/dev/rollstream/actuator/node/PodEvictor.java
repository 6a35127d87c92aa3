package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Verdict;
import dev.rollstream.actuator.fleet.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Evicts a Node's other pods, once its game servers have gone: a match may need them. Eviction protects no match, so a
 * game-server pod is never evicted.
 */
record PodEvictor(Errand errand) {
    private static final int MOST_NAMED = 5;

    private record Miss(NodePod pod, Write.NotDone<NodePod> write) {
        Verdict verdict() {
            return Verdict.of(write, "evict " + pod.qualifiedName(), "");
        }
    }

    Verdict evict(String node) {
        return errand.withDrainingNode(node, () -> {
            List<NodePod> pods = errand.cluster().readPods(node);
            return NodePod.whyNotClearOf(NodePod.Role.GAME_SERVER, node, pods)
                    .orElseGet(() -> evict(
                            node,
                            NodePod.withRole(NodePod.Role.OTHER, pods).stream()
                                    .filter(pod -> !pod.terminating())
                                    .toList()));
        });
    }

    /** A pod that stays is what the rollout will wait for, so it speaks for the command even if others went. */
    private Verdict evict(String node, List<NodePod> pods) {
        List<Write<NodePod>> writes = errand.cluster().evict(pods);
        List<Miss> misses = new ArrayList<>();
        for (int i = 0; i < pods.size(); i++) {
            if (writes.get(i) instanceof Write.NotDone<NodePod> miss && miss.cause() != Write.Cause.GONE) {
                misses.add(new Miss(pods.get(i), miss));
            }
        }
        long evicted =
                writes.stream().filter(write -> write instanceof Write.Done).count();
        String success = "evicted " + Verdict.count(evicted, "pod") + " from Node " + node;
        if (misses.isEmpty()) {
            return evicted > 0
                    ? Verdict.applied(success)
                    : Verdict.unchanged("found no pod on Node " + node + " to evict");
        }
        misses.sort(Comparator.comparing((Miss miss) -> miss.write().cause()).reversed());
        String details = misses.stream()
                .limit(MOST_NAMED)
                .map(miss -> miss.verdict().detail())
                .collect(Collectors.joining("; "));
        String more = misses.size() > MOST_NAMED ? "; nor " + (misses.size() - MOST_NAMED) + " more" : "";
        return new Verdict(misses.get(0).verdict().outcome(), details + more + (evicted > 0 ? "; " + success : ""));
    }
}
