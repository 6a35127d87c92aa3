package dev.rollstream.orchestrator.view;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Everything of one revision but its sets.
 *
 * @param servers counts by the uid of the owning set, sorted, with orphans under {@link #NO_SET}
 */
public record Revision(String id, List<String> images, Map<String, Counts> servers, PodCounts pods, History history) {
    public static final String NO_SET = "";

    public static Revision unseen(String id) {
        return new Revision(id, List.of(), Map.of(), PodCounts.NONE, History.NONE);
    }

    Revision plus(Server server) {
        return new Revision(id, images, counting(server, 1), pods, history.plus(server));
    }

    Revision minus(Server server) {
        return new Revision(id, images, counting(server, -1), pods, history.minus(server));
    }

    Revision plus(Pod pod, int times) {
        return new Revision(id, images, servers, pods.plus(pod, times), history);
    }

    Revision noting(Server before, Server after, History.Moment at) {
        return new Revision(id, images, servers, pods, history.noting(before, after, at));
    }

    Revision withImages(List<String> names) {
        return new Revision(id, names, servers, pods, history);
    }

    boolean isEmpty() {
        return servers.isEmpty() && pods.equals(PodCounts.NONE);
    }

    private Map<String, Counts> counting(Server server, int times) {
        Map<String, Counts> next = new TreeMap<>(servers);
        String owner = Objects.requireNonNullElse(server.setUid(), NO_SET);
        next.merge(owner, Counts.of(server, times), Counts::plus);
        next.remove(owner, Counts.NONE);
        return next;
    }
}
