package dev.rollstream.ingest;

import dev.rollstream.ingest.group.PolledRollout;
import dev.rollstream.ingest.observation.ClusterObserver;
import dev.rollstream.ingest.observation.Reduced;
import dev.rollstream.ingest.observation.Scope;
import dev.rollstream.resources.FleetRollout;
import dev.rollstream.resources.GameServer;
import dev.rollstream.resources.GameServerSet;
import dev.rollstream.resources.Marks;
import dev.rollstream.resources.NodeRollout;
import dev.rollstream.resources.Reductions;
import dev.rollstream.resources.Seen;
import dev.rollstream.resources.Watch;
import dev.rollstream.schemas.avro.ObjectKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Everything that ingest watches, feeding the observer. */
final class Watches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);

    private final KubernetesClient client;
    private final SharedObserver observer;
    private final Map<ObjectKind, List<Watch<?, ?>>> byKind = new EnumMap<>(ObjectKind.class);
    private final Map<String, List<Watch<?, ?>>> byNamespace = new TreeMap<>();
    private final List<Watch<NodeRollout, PolledRollout>> nodeRollouts = new ArrayList<>();
    private Set<String> lastLeftOut = Set.of();

    Watches(KubernetesClient client, Scope scope, SharedObserver observer) {
        this.client = client;
        this.observer = observer;
        for (String namespace : scope.watched()) {
            add(ObjectKind.ROLLOUT, FleetRollout.class, namespace, it -> Reduced.of(Reductions.fleetRollout(it)));
            addNodeRollouts(scope, namespace);
            add(ObjectKind.SET, GameServerSet.class, namespace, it -> Reduced.of(Reductions.set(it)));
            add(ObjectKind.SERVER, GameServer.class, namespace, it -> Reduced.of(Reductions.server(it)));
            add(ObjectKind.POD, Pod.class, namespace, it -> Reduced.of(Reductions.pod(it), Reductions.nodeName(it)));
        }
        add(ObjectKind.NODE, Node.class, Scope.WHOLE_CLUSTER, it -> Reduced.of(Reductions.node(it)));
    }

    void start() {
        all().forEach(Watch::start);
    }

    /** The kinds whose watches are healthy, but for those that are refused in a namespace that is {@link #leftOut}. */
    Set<ObjectKind> healthy() {
        Set<Watch<?, ?>> excused = leftOut().stream()
                .flatMap(namespace -> byNamespace.getOrDefault(namespace, List.of()).stream())
                .filter(Watch::refused)
                .collect(Collectors.toSet());
        return byKind.entrySet().stream()
                .filter(watches ->
                        watches.getValue().stream().allMatch(watch -> excused.contains(watch) || watch.healthy()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** The namespaces that were asked for by name. */
    Set<String> namespaces() {
        return byNamespace.keySet();
    }

    /** Whether RBAC refuses any watch in this namespace. */
    boolean forbidden(String namespace) {
        return byNamespace.getOrDefault(namespace, List.of()).stream().anyMatch(Watch::refused);
    }

    /** The forbidden namespaces, as long as there is another to go on with. Logs each that becomes one. */
    synchronized Set<String> leftOut() {
        Set<String> forbidden = namespaces().stream().filter(this::forbidden).collect(Collectors.toSet());
        Set<String> leftOut = forbidden.equals(namespaces()) ? Set.of() : forbidden;
        leftOut.stream()
                .filter(namespace -> !lastLeftOut.contains(namespace))
                .forEach(namespace -> LOG.warn(
                        "Going on without the namespace {}, which is forbidden: check ingest's RoleBinding there",
                        namespace));
        lastLeftOut = leftOut;
        return leftOut;
    }

    /** Every NodeRollout. Empty while a watch is unhealthy, since one that is missing could be another's rival. */
    Optional<List<PolledRollout>> nodeRollouts() {
        return nodeRollouts.stream().allMatch(Watch::healthy)
                ? Optional.of(nodeRollouts.stream()
                        .flatMap(watch -> watch.all().stream())
                        .map(Seen::state)
                        .toList())
                : Optional.empty();
    }

    Optional<String> whyNotHealthy() {
        return all().flatMap(watch -> watch.whyNotHealthy().stream()).findFirst();
    }

    @Override
    public void close() {
        all().forEach(Watch::close);
    }

    private Stream<Watch<?, ?>> all() {
        return byKind.values().stream().flatMap(List::stream);
    }

    private <T extends HasMetadata> void add(
            ObjectKind kind, Class<T> type, String namespace, Function<T, Reduced> reduce) {
        boolean labelled = kind != ObjectKind.ROLLOUT && kind != ObjectKind.NODE;
        keep(
                kind,
                namespace,
                new Watch<>(
                        client,
                        type,
                        namespace.equals(Scope.WHOLE_CLUSTER) ? null : namespace,
                        labelled ? Marks.ROLLOUT : null,
                        reduce,
                        new Relay<Reduced>(
                                kind,
                                Function.identity(),
                                (it, version, startedAt, objects) ->
                                        it.listed(kind, namespace, version, startedAt, objects))));
    }

    /** They share rollout-events with FleetRollouts, and so its heartbeats vouch for both watches. */
    private void addNodeRollouts(Scope scope, String namespace) {
        var watch = new Watch<NodeRollout, PolledRollout>(
                client,
                NodeRollout.class,
                namespace.equals(Scope.WHOLE_CLUSTER) ? null : namespace,
                null,
                it -> PolledRollout.of(scope.cluster(), it),
                new Relay<>(
                        ObjectKind.ROLLOUT,
                        it -> Reduced.of(it.state()),
                        (it, version, startedAt, objects) ->
                                it.nodeRolloutsListed(namespace, version, startedAt, objects)));
        nodeRollouts.add(watch);
        keep(ObjectKind.ROLLOUT, namespace, watch);
    }

    private void keep(ObjectKind kind, String namespace, Watch<?, ?> watch) {
        byKind.computeIfAbsent(kind, unused -> new ArrayList<>()).add(watch);
        if (!namespace.equals(Scope.WHOLE_CLUSTER)) {
            byNamespace.computeIfAbsent(namespace, unused -> new ArrayList<>()).add(watch);
        }
    }

    private interface ListInput {
        void give(ClusterObserver observer, long version, Instant startedAt, Collection<Seen<Reduced>> objects);
    }

    /** Passes a list on in one piece, so that no snapshot can be taken in the middle of it. */
    private final class Relay<R> implements Watch.Listener<R> {
        private final ObjectKind kind;
        private final Function<R, Reduced> reduce;
        private final ListInput list;
        private boolean inList;

        Relay(ObjectKind kind, Function<R, Reduced> reduce, ListInput list) {
            this.kind = kind;
            this.reduce = reduce;
            this.list = list;
        }

        @Override
        public void changed(Seen<R> object) {
            if (!inList) {
                observer.tell(it -> it.changed(kind, reduced(object), Instant.now()));
            }
        }

        @Override
        public void deleted(Seen<R> object) {
            if (!inList) {
                observer.tell(it -> it.deleted(kind, reduced(object), Instant.now()));
            }
        }

        @Override
        public void listing() {
            inList = true;
        }

        @Override
        public void listed(long version, Instant startedAt, Collection<Seen<R>> objects) {
            inList = false;
            List<Seen<Reduced>> all = objects.stream().map(this::reduced).toList();
            observer.tell(it -> list.give(it, version, startedAt, all));
        }

        private Seen<Reduced> reduced(Seen<R> object) {
            return new Seen<>(
                    object.uid(),
                    object.namespace(),
                    object.name(),
                    object.rollout(),
                    object.version(),
                    reduce.apply(object.state()));
        }
    }
}
