package dev.rollstream.sim.disorder;

import dev.rollstream.ingest.observation.ClusterObserver;
import dev.rollstream.ingest.observation.Outgoing;
import dev.rollstream.ingest.observation.Reduced;
import dev.rollstream.ingest.observation.WatchedRollouts;
import dev.rollstream.kubernetes.Seen;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.sim.agones.Change;
import dev.rollstream.sim.agones.Store;
import dev.rollstream.sim.agones.Stored;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The real {@link ClusterObserver}, between the model's watches and the topics. */
final class IngestProcess {
    static final String NAMESPACE = SimRollout.KEY.namespace();

    private static final WatchedRollouts SCOPE = new WatchedRollouts(SimRollout.KEY.cluster(), Set.of(NAMESPACE));
    private static final Informer.Weakness WEAKNESS = new Informer.Weakness(Fault.WATCH_DROPPED_EVENTS, null);
    private static final int TICK_MILLIS = 2_000;
    private static final int LONGEST_DOWNTIME_MILLIS = 60_000;

    /** Small, so that an outage overflows it. */
    private static final int CAPACITY = 200;

    /** More watches in the same process, one of them on a kind of rollout. */
    interface Bridge {
        void start();

        void stop();

        boolean seemsHealthy();
    }

    private final Surroundings world;
    private final Kafka kafka;
    private final Horizon horizon;
    private final Map<ObjectKind, Informer<?>> informers = new EnumMap<>(ObjectKind.class);
    private final List<Bridge> bridges = new ArrayList<>();
    private ClusterObserver observer;
    private boolean inSession;
    private boolean forbidden;
    private boolean watchesFleets;
    private long lastEventDueAt;
    private Predicate<Observation> vanishing = record -> false;

    IngestProcess(Surroundings world, Kafka kafka, Horizon horizon) {
        this.world = world;
        this.kafka = kafka;
        this.horizon = horizon;
        informers.put(
                ObjectKind.ROLLOUT,
                Informer.ofRollouts(
                        world, WEAKNESS, new Relay<>(ObjectKind.ROLLOUT, it -> Reduced.of(Forms.state(it)))));
        watch(ObjectKind.SET, world.cluster().sets(), Forms::reduced);
        watch(ObjectKind.SERVER, world.cluster().servers(), Forms::reduced);
        watch(
                ObjectKind.POD,
                world.cluster().pods(),
                it -> Reduced.of(Forms.state(it), Objects.requireNonNullElse(it.node(), "")));
        watch(ObjectKind.NODE, world.cluster().nodes(), it -> Reduced.of(new NodeState(it.ready())));
        kafka.commands.read(order -> {
            if (inSession && order.command().getAction().getChore() == Chore.RESEND_SNAPSHOTS) {
                observer.resend(SimRollout.KEY);
                publish();
            }
        });
        kafka.pulses.read(pulse -> {
            if (inSession) {
                observer.heard(pulse, world.instant());
            }
        });
        start();
        tick();
    }

    void attach(Bridge bridge) {
        bridges.add(bridge);
        bridge.start();
    }

    /** For the bridge that lists and watches Agones' own Fleets. */
    void attachFleets(Bridge bridge) {
        watchesFleets = true;
        attach(bridge);
    }

    void tell(Consumer<ClusterObserver> news) {
        if (observer != null) {
            news.accept(observer);
            publish();
        }
    }

    void stopFor(long millis) {
        bridges.forEach(Bridge::stop);
        observer = null;
        inSession = false;
        informers.values().forEach(Informer::stop);
        world.after(millis, this::start);
    }

    /** Its watches in the namespace end, and are refused for so long. That of nodes goes on. */
    void forbidFor(long millis) {
        forbidden = true;
        informers.forEach((kind, informer) -> {
            if (isRefused(kind)) {
                horizon.watchBroke(kind, informer.deliveredUpTo());
                informer.stop();
            }
        });
        world.after(millis, () -> {
            var refused = informers.keySet().stream().filter(this::isRefused).toList();
            forbidden = false;
            for (ObjectKind kind : refused) {
                if (observer != null) {
                    informers.get(kind).start();
                }
            }
        });
    }

    boolean isForbidden() {
        return forbidden;
    }

    private boolean isRefused(ObjectKind kind) {
        return forbidden && kind != ObjectKind.NODE;
    }

    /** The next tick that finds Kafka up begins a new one. */
    void loseSession() {
        inSession = false;
    }

    private <T extends Stored> void watch(ObjectKind kind, Store<T> store, Function<T, Reduced> reduce) {
        informers.put(kind, Informer.of(world, store, WEAKNESS, new Relay<>(kind, reduce)));
    }

    private void start() {
        observer = new ClusterObserver(SCOPE, CAPACITY);
        informers.forEach((kind, informer) -> {
            if (!isRefused(kind)) {
                informer.start();
            }
        });
        bridges.forEach(Bridge::start);
    }

    private void tick() {
        world.after(TICK_MILLIS, this::tick);
        if (observer == null || !kafka.isUp()) {
            return;
        }
        if (!inSession) {
            observer.sessionBegan(1, kafka.states.keySet());
            inSession = true;
        }
        Set<ObjectKind> healthy = EnumSet.copyOf(informers.keySet());
        healthy.removeIf(kind -> !isRefused(kind) && !informers.get(kind).seemsHealthy());
        healthy.removeIf(kind -> kind == ObjectKind.ROLLOUT && !bridges.stream().allMatch(Bridge::seemsHealthy));
        observer.fleetsWatched(watchesFleets);
        observer.goOnWithout(forbidden ? Set.of(NAMESPACE) : Set.of());
        observer.tick(world.instant(), healthy);
        if (world.faults().strikes(Fault.DIGESTS_DUE)) {
            observer.sendDigests(List.copyOf(kafka.states.keySet()), world.instant());
        }
        publish();
    }

    private void publish() {
        while (inSession) {
            Outgoing next = observer.take(world.instant()).orElse(null);
            if (next == null) {
                return;
            } else if (world.faults().strikes(Fault.INGEST_CRASHED)) {
                stopFor(world.faults().millisUpTo(LONGEST_DOWNTIME_MILLIS));
            } else if (world.faults().strikes(Fault.EVENT_SEND_LOST)) {
                observer.resend(next.key());
                loseSession();
            } else if (!vanishing.test(next.value())) {
                send(next);
            }
        }
    }

    private void send(Outgoing record) {
        Observation value = record.value();
        if (value.getAllKinds() && world.now() < lastEventDueAt) {
            throw new IllegalStateException(
                    "a heartbeat speaks for other topics, in which an event is still on its way");
        }
        long dueAt = kafka.events.get(value.getKind()).send(record);
        if (value.getObject() != null && Horizon.KINDS.contains(value.getKind())) {
            lastEventDueAt = Math.max(lastEventDueAt, dueAt);
        }
    }

    /** These records are lost with nobody the wiser, as in an unclean election. */
    void loseSilently(Predicate<Observation> records) {
        vanishing = records;
    }

    private final class Relay<T extends Stored> implements Informer.Reader<T> {
        private final ObjectKind kind;
        private final Function<T, Reduced> reduce;

        Relay(ObjectKind kind, Function<T, Reduced> reduce) {
            this.kind = kind;
            this.reduce = reduce;
        }

        @Override
        public void broke(long upTo) {
            horizon.watchBroke(kind, upTo);
        }

        @Override
        public void listed(List<T> objects, long version) {
            horizon.listed(kind);
            List<Seen<Reduced>> seen = objects.stream()
                    .map(object -> seen(object, object.version()))
                    .toList();
            observer.listed(kind, NAMESPACE, version, world.instant(), seen);
            publish();
        }

        @Override
        public void changed(Change<T> change) {
            Seen<Reduced> seen = seen(change.latest(), change.version());
            if (change.after() == null) {
                observer.deleted(kind, seen, world.instant());
            } else {
                observer.changed(kind, seen, world.instant());
            }
            publish();
        }

        private Seen<Reduced> seen(T object, long version) {
            return new Seen<>(
                    object.uid(),
                    SimRollout.KEY.namespace(),
                    object.name(),
                    Forms.isWatched(object) ? SimRollout.KEY.name() : "",
                    version,
                    reduce.apply(object));
        }
    }
}
