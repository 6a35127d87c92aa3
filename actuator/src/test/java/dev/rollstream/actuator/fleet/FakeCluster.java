package dev.rollstream.actuator.fleet;

import dev.rollstream.actuator.fleet.WriteResult.Cause;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.Notices;
import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FetchImages;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One fleet in memory, with an API server's compare-and-set. A view sees it only when a test says so. */
final class FakeCluster implements FleetCluster {
    static {
        // Avro's builders copy only classes that it was told to trust, whichever test runs first.
        AvroTypes.model(ServerState.class);
    }

    final Map<String, CachedSet> sets = new TreeMap<>();
    final Map<String, CachedServer> servers = new TreeMap<>();
    final Map<String, Long> templates = new TreeMap<>();
    final Map<String, Instant> stableAt = new TreeMap<>();
    final Set<String> rejected = new HashSet<>();
    final Set<String> pods = new HashSet<>();
    final Set<String> foreignSetNames = new HashSet<>();
    CachedRollout rollout;
    boolean repliesAreLost;
    boolean unreachable;
    Cause marksEndIn;
    String refusal;
    OverflowOrder order = OverflowOrder.USUAL;
    String node = "";
    Instant createdAt;
    Runnable beforeCreate = () -> {};
    private long version;

    FakeCluster() {
        CountOrPercent quarter = new CountOrPercent(25, true);
        rollout = new CachedRollout(
                "uid",
                ++version,
                new FleetRolloutState(
                        1L,
                        "new",
                        List.of(),
                        10,
                        null,
                        false,
                        quarter,
                        quarter,
                        0,
                        ReleaseRules.newBuilder()
                                .setPaused(false)
                                .setSteps(List.of())
                                .setBakeSeconds(0)
                                .setProgressDeadlineSeconds(600)
                                .setMaxFailures(new CountOrPercent(25, true))
                                .setAnalysis(List.of())
                                .setOrders(List.of())
                                .build(),
                        10,
                        "settings",
                        false,
                        false,
                        false,
                        null,
                        null,
                        null,
                        Map.of(),
                        null),
                null);
    }

    CachedRollout edit(UnaryOperator<FleetRolloutState.Builder> change) {
        rollout = new CachedRollout(
                rollout.uid(),
                ++version,
                change.apply(FleetRolloutState.newBuilder(rollout.state())).build(),
                rollout.status());
        return rollout;
    }

    void status(CachedStatus status) {
        rollout = new CachedRollout(rollout.uid(), ++version, rollout.state(), status);
    }

    CachedSet addSet(String name, String revision, int replicas) {
        CachedSet set = new CachedSet(
                "uid-" + name,
                name,
                ++version,
                new SetState(1L, revision, replicas, "settings", false, false, Map.of(), null),
                order,
                true);
        sets.put(name, set);
        return set;
    }

    CachedSet editSet(String name, UnaryOperator<SetState.Builder> change) {
        return sets.compute(
                name,
                (same, set) -> new CachedSet(
                        set.uid(),
                        name,
                        ++version,
                        change.apply(SetState.newBuilder(set.state()))
                                .setGeneration(set.state().getGeneration() + 1)
                                .build(),
                        set.order(),
                        true));
    }

    /** {@code set} is the owner's name, or null. */
    List<String> addServers(int count, String revision, ServerPhase phase, String set) {
        return IntStream.range(0, count)
                .mapToObj(i -> addServer(
                        new ServerState(
                                revision,
                                phase,
                                set == null ? null : "uid-" + set,
                                false,
                                false,
                                false,
                                true,
                                Map.of(),
                                false,
                                null,
                                0L),
                        null))
                .toList();
    }

    String addServer(ServerState state, Instant deletedAt) {
        String name = "server-%04d".formatted(servers.size());
        servers.put(name, new CachedServer("uid-" + name, name, ++version, state, deletedAt, node, true, createdAt));
        return name;
    }

    CachedServer move(String name, ServerPhase phase) {
        return editServer(name, state -> state.setPhase(phase));
    }

    CachedServer editServer(String name, UnaryOperator<ServerState.Builder> change) {
        return servers.compute(
                name,
                (same, server) -> new CachedServer(
                        server.uid(),
                        name,
                        ++version,
                        change.apply(ServerState.newBuilder(server.state())).build(),
                        server.deletedAt(),
                        server.node(),
                        true,
                        server.createdAt()));
    }

    List<String> named(ServerPhase phase) {
        return servers.values().stream()
                .filter(server -> server.phase() == phase)
                .map(CachedServer::name)
                .toList();
    }

    void showTo(FleetCache cache) {
        Optional.ofNullable(rollout).ifPresent(cache.rollouts()::put);
        sets.values().forEach(cache.sets()::put);
        servers.values().forEach(cache.servers()::put);
    }

    private <T> T read(T value) {
        if (unreachable) {
            throw new ClusterException("no answer");
        }
        return value;
    }

    private <T> WriteResult<T> write(boolean assumptionHolds, Supplier<T> change) {
        if (unreachable) {
            return WriteResult.notDone(Cause.FAILED, "no answer");
        }
        if (!assumptionHolds) {
            return WriteResult.notDone(Cause.CONFLICT, "it changed");
        }
        T changed = change.get();
        return repliesAreLost ? WriteResult.notDone(Cause.FAILED, "no answer") : WriteResult.done(changed);
    }

    private List<WriteResult<CachedServer>> writeEach(
            List<CachedServer> batch, UnaryOperator<ServerState.Builder> change) {
        return batch.stream()
                .map(server -> servers.containsKey(server.name())
                        ? write(server.equals(servers.get(server.name())), () -> editServer(server.name(), change))
                        : WriteResult.<CachedServer>notDone(Cause.GONE, "it is gone"))
                .toList();
    }

    @Override
    public Optional<CachedRollout> readRollout(RolloutKey key) {
        return read(Optional.ofNullable(rollout));
    }

    @Override
    public List<CachedSet> readSets(RolloutKey key) {
        return read(List.copyOf(sets.values()));
    }

    @Override
    public List<Optional<CachedServer>> readServers(RolloutKey key, List<CachedServer> batch) {
        return read(batch.stream()
                .map(server -> Optional.ofNullable(servers.get(server.name())))
                .toList());
    }

    @Override
    public List<CachedServer> withoutPods(RolloutKey key, List<CachedServer> batch) {
        return read(
                batch.stream().filter(server -> !pods.contains(server.name())).toList());
    }

    @Override
    public List<StoredTemplate> readTemplates(RolloutKey key) {
        return read(templates.entrySet().stream()
                .map(entry -> new StoredTemplate(
                        entry.getKey(),
                        entry.getValue(),
                        stableAt.get(entry.getKey()),
                        rejected.contains(entry.getKey())))
                .toList());
    }

    @Override
    public WriteResult<StoredTemplate> storeTemplate(RolloutKey key, StoredTemplate template) {
        return write(rollout.state().getRevision().equals(template.revision()), () -> {
            templates.put(template.revision(), template.number());
            return template;
        });
    }

    @Override
    public WriteResult<StableMark> markStable(RolloutKey key, StableMark mark) {
        if (marksEndIn != null) {
            return WriteResult.notDone(marksEndIn, "not marked");
        }
        return write(true, () -> {
            stableAt.put(mark.revision(), mark.at());
            switch (mark.change()) {
                case PROMOTED -> rejected.remove(mark.revision());
                case UNDONE -> rejected.add(mark.revision());
                case SUCCEEDED -> {}
            }
            return mark;
        });
    }

    @Override
    public void deleteTemplate(RolloutKey key, StoredTemplate template) {
        templates.remove(template.revision());
    }

    @Override
    public WriteResult<CachedSet> createSet(
            RolloutKey key, CachedRollout seen, String name, String revision, int replicas) {
        beforeCreate.run();
        if (refusal != null) {
            return WriteResult.notDone(Cause.REJECTED, refusal);
        }
        if (sets.containsKey(name) || foreignSetNames.contains(name)) {
            return WriteResult.notDone(Cause.NAME_TAKEN, "it exists");
        }
        return write(true, () -> addSet(name, revision, replicas));
    }

    @Override
    public WriteResult<CachedSet> scaleSet(RolloutKey key, CachedSet set, int replicas) {
        return write(
                sets.get(set.name()).state().getGeneration() == set.state().getGeneration(),
                () -> editSet(set.name(), state -> state.setReplicas(replicas)));
    }

    @Override
    public WriteResult<CachedSet> configureSet(RolloutKey key, CachedRollout seen, CachedSet set) {
        return write(
                true,
                () -> editSet(
                        set.name(), state -> state.setSettings(rollout.state().getSettings())));
    }

    @Override
    public WriteResult<CachedSet> closeSet(RolloutKey key, CachedSet set) {
        return write(true, () -> editSet(set.name(), state -> state.setClosing(true)));
    }

    @Override
    public WriteResult<CachedSet> guardSet(RolloutKey key, CachedSet set) {
        return write(true, () -> editSet(set.name(), state -> state));
    }

    @Override
    public List<WriteResult<CachedServer>> guardServers(RolloutKey key, List<CachedServer> batch) {
        return writeEach(batch, state -> state);
    }

    @Override
    public List<CachedServer> readOwned(RolloutKey key, CachedSet set) {
        return servers.values().stream()
                .filter(server -> set.uid().equals(server.state().getSetUid()))
                .toList();
    }

    @Override
    public List<WriteResult<CachedServer>> orphan(RolloutKey key, List<CachedServer> batch) {
        return writeEach(batch, state -> state.setSetUid(null));
    }

    @Override
    public WriteResult<CachedSet> releaseSet(RolloutKey key, CachedSet set) {
        return write(true, () -> sets.remove(set.name()));
    }

    @Override
    public List<WriteResult<CachedServer>> shutDown(RolloutKey key, List<CachedServer> batch) {
        return writeEach(batch, state -> state.setPhase(ServerPhase.SHUTDOWN));
    }

    @Override
    public List<WriteResult<CachedServer>> markOverflow(RolloutKey key, List<CachedServer> batch) {
        return writeEach(batch, state -> state.setOverflowMarked(true));
    }

    @Override
    public List<WriteResult<CachedServer>> mark(
            RolloutKey key, List<CachedServer> batch, Function<CachedServer, ServerMarks> marks) {
        return batch.stream()
                .flatMap(server -> writeEach(List.of(server), state -> marked(state, marks.apply(server))).stream())
                .toList();
    }

    @Override
    public List<WriteResult<CachedServer>> removeAgonesFinalizers(RolloutKey key, List<CachedServer> batch) {
        return writeEach(batch, state -> state.setPhase(ServerPhase.FINALIZED));
    }

    @Override
    public WriteResult<CachedRollout> addFinalizer(RolloutKey key, CachedRollout seen) {
        return write(true, () -> edit(state -> state.setClaimed(true)));
    }

    @Override
    public WriteResult<CachedRollout> removeFinalizer(RolloutKey key, CachedRollout seen) {
        return write(true, () -> edit(state -> state.setClaimed(false)));
    }

    @Override
    public WriteResult<CachedRollout> writeStatus(
            RolloutKey key, CachedRollout seen, RolloutState state, List<Condition> conditions) {
        return write(seen.version() == rollout.version(), () -> {
            status(CachedStatus.of(state, conditions));
            return rollout;
        });
    }

    private static ServerState.Builder marked(ServerState.Builder state, ServerMarks marks) {
        Map<String, String> notes = new HashMap<>(marks.annotations());
        notes.replaceAll((name, value) -> Objects.toString(value, ""));
        if (marks.labels().containsKey(Marks.ACCEPTING)) {
            state.setAccepting(Boolean.parseBoolean(marks.labels().get(Marks.ACCEPTING)));
        }
        return notes.containsKey(Marks.CLOSING_REASON)
                ? state.setNotice(Notices.of(notes.get(Marks.CLOSING_REASON), notes.get(Marks.CLOSE_BY)))
                : state;
    }

    @Override
    public List<WriteResult<String>> createFetchPods(RolloutKey key, CachedRollout rollout, FetchImages order) {
        throw new UnsupportedOperationException("the simulation has the fetch pods");
    }

    @Override
    public List<FetchPodRef> readFetchPods(RolloutKey key) {
        return List.of();
    }

    @Override
    public List<WriteResult<String>> deleteFetchPods(RolloutKey key, List<FetchPodRef> pods) {
        throw new UnsupportedOperationException("the simulation has the fetch pods");
    }
}
