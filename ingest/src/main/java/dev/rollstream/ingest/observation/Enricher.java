package dev.rollstream.ingest.observation;

import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.avro.PodEnd;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a server or a pod what only its previous version or its node can show. A reader may miss any one event, so
 * each must say this itself.
 */
final class Enricher {
    private static final int MOST_REVISIONS_PER_NODE = 64;

    private final Nodes nodes;

    /** The revisions that each node has run, and so has the images of, with the latest last. */
    private final Map<String, Set<String>> revisionsByNode = new HashMap<>();

    Enricher(Nodes nodes) {
        this.nodes = nodes;
    }

    List<Seen<Reduced>> listed(Collection<Seen<Reduced>> objects) {
        objects.stream().filter(Enricher::isRunning).forEach(this::noteImages);
        return objects.stream().map(object -> changed(Optional.empty(), object)).toList();
    }

    Seen<Reduced> changed(Optional<Seen<Reduced>> previous, Seen<Reduced> object) {
        ServerState server = object.state().published().getServer();
        PodState pod = object.state().published().getPod();
        if (server != null) {
            return previous.map(seen -> seen.state().published().getServer())
                    .flatMap(before -> following(before, server))
                    .map(next -> with(
                            object,
                            Reduced.of(next)
                                    .inFleet(object.state().fleet())
                                    .with(object.state().slots())))
                    .orElse(object);
        } else if (pod == null) {
            return object;
        }
        if (isRunning(object)
                && previous.map(Enricher::podOf).filter(PodState::getFetching).isPresent()) {
            noteImages(object);
        }
        String node = object.state().node();
        boolean warm = pod.getFetching()
                && revisionsByNode.getOrDefault(node, Set.of()).contains(pod.getRevision());
        boolean disrupted = (pod.getTerminating() || pod.getEnd() != null) && nodes.isNotReady(node);
        if (!warm && !disrupted) {
            return object;
        }
        PodState next = new PodState(
                pod.getRevision(),
                pod.getPlaced(),
                pod.getUnschedulable(),
                pod.getTerminating(),
                pod.getWaitingReason(),
                false,
                disrupted ? PodEnd.DISRUPTED : pod.getEnd(),
                pod.getExitCode(),
                disrupted ? null : pod.getEndReason());
        return with(object, Reduced.of(next, node));
    }

    void nodeDeleted(String name) {
        revisionsByNode.remove(name);
    }

    private static Optional<ServerState> following(ServerState before, ServerState server) {
        ServerPhase was = before.getPhase();
        if (was == ServerPhase.FAILED && server.getPhase() == ServerPhase.SHUTDOWN) {
            // Agones clears a failed server away through Shutdown, which alone would look like the end of a match.
            return Optional.of(with(server, was, before.getRefused(), false));
        }
        boolean wasBooting = was == ServerPhase.STARTING || was == ServerPhase.BOOTING || before.getNeverReady();
        return wasBooting && server.getPhase() == ServerPhase.RESERVED
                ? Optional.of(with(server, ServerPhase.RESERVED, false, true))
                : Optional.empty();
    }

    private static boolean isRunning(Seen<Reduced> object) {
        PodState pod = podOf(object);
        return pod != null
                && pod.getPlaced()
                && !pod.getFetching()
                && !pod.getTerminating()
                && pod.getWaitingReason() == null;
    }

    private void noteImages(Seen<Reduced> object) {
        Set<String> revisions = revisionsByNode.computeIfAbsent(object.state().node(), node -> new LinkedHashSet<>());
        Optional.ofNullable(podOf(object)).ifPresent(pod -> revisions.add(pod.getRevision()));
        if (revisions.size() > MOST_REVISIONS_PER_NODE) {
            revisions.remove(revisions.iterator().next());
        }
    }

    private static @Nullable PodState podOf(Seen<Reduced> object) {
        return object.state().published().getPod();
    }

    private static ServerState with(ServerState server, ServerPhase phase, boolean refused, boolean neverReady) {
        return new ServerState(
                server.getRevision(),
                phase,
                server.getSetUid(),
                server.getOverflowMarked(),
                server.getDisplaced(),
                refused,
                server.getAccepting(),
                server.getSlots(),
                neverReady,
                server.getNotice(),
                server.getLastAllocatedAt());
    }

    private static Seen<Reduced> with(Seen<Reduced> object, Reduced state) {
        return new Seen<>(object.uid(), object.namespace(), object.name(), object.rollout(), object.version(), state);
    }
}
