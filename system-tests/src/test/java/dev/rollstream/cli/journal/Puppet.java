package dev.rollstream.cli.journal;

import dev.rollstream.orchestrator.engine.Engine;
import dev.rollstream.orchestrator.engine.MalformedEventException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Notice;
import dev.rollstream.schemas.avro.NoticeTerms;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.ObjectVersion;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.PrePullSurvey;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetAccepting;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SignalState;
import dev.rollstream.schemas.avro.SnapshotRef;
import dev.rollstream.schemas.avro.StoredObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A real engine, and a fleet that does just what a script and the engine's commands tell it to. Unlike the simulation, it
 * can be rebuilt from an engine's stores, and be made to give any answer.
 */
public final class Puppet {
    public static final RolloutKey KEY = RolloutKey.fleet("default", "default", "game");
    static final String NEVER_BOOTS = "badbadbad0";

    private static final long STEP_MILLIS = 250;
    private static final StoreFormat<StoredObject> OBJECT = StoreFormat.of(StoredObject.class);

    private final Recording recording;
    private final Engine engine;
    private final Map<ObjectKind, Map<String, ObjectState>> objects = new EnumMap<>(ObjectKind.class);
    /** Each is given to one command that is not a status write, in place of obeying it. UNKNOWN loses the command. */
    final Deque<Outcome> mishaps = new ArrayDeque<>();

    boolean heartbeats = true;
    boolean serversHang;
    private long now;
    private long version;

    /** Takes up the fleet that the recording's stores describe. */
    public Puppet(Recording recording, Instant start) {
        this.recording = recording;
        this.now = start.toEpochMilli();
        this.engine = new Engine(recording, recording, now);
        Topic.OBSERVED.forEach(kind -> objects.put(kind, new TreeMap<>()));
        recording.objects.forEach((key, bytes) -> {
            StoredObject stored = OBJECT.read(bytes);
            version = Math.max(version, stored.getVersion());
            if (stored.getObject() != null) {
                objects.get(ObjectKind.valueOf(key.split("/", -1)[4]))
                        .put(stored.getName(), stored.getObject().getState());
            }
        });
    }

    Instant now() {
        return Instant.ofEpochMilli(now);
    }

    public void run(Duration time) {
        for (long end = now + time.toMillis(); now < end; ) {
            now += STEP_MILLIS;
            if (heartbeats) {
                Topic.OBSERVED.forEach(
                        kind -> observe(new Observation(now(), kind, null, null, true, List.of(), false)));
            }
            if (now % 1000 == 0) {
                actAsAgones();
            }
            while (!recording.unsent.isEmpty()) {
                answer(recording.unsent.remove());
            }
            engine.tick(now);
        }
    }

    /** As when its process is suspended. */
    void standStill(Duration time) {
        now += time.toMillis();
    }

    void snapshot(ObjectKind kind) {
        var snapshot = new SnapshotRef(++version, now(), objects.get(kind).size(), null);
        objects.get(kind)
                .forEach((name, state) -> observe(new Observation(
                        now(),
                        kind,
                        new ObjectVersion(name, name, version, state),
                        snapshot,
                        false,
                        List.of(),
                        false)));
        observe(new Observation(now(), kind, null, snapshot, false, List.of(), false));
    }

    void put(ObjectKind kind, String name, ObjectState state) {
        objects.get(kind).compute(name, (key, old) -> state);
        observe(new Observation(
                now(), kind, new ObjectVersion(name, name, ++version, state), null, false, List.of(), false));
    }

    void signal(SignalState answer) {
        ObjectState state = ObjectState.newBuilder().setSignal(answer).build();
        var object = new ObjectVersion(answer.getId(), answer.getId(), ++version, state);
        observe(new Observation(now(), ObjectKind.SIGNAL, object, null, false, List.of(), false));
    }

    /** There is one node, and the registry denies it the image. */
    void surveyFetchPods(int pods) {
        var survey = new PrePullSurvey(
                now(),
                spec().getRecorded().getStartedAt(),
                1,
                0,
                0,
                pods,
                pods,
                pods == 0 ? null : "node-a says ErrImagePull: game:typo: not found",
                pods == 0 ? List.of("node-a") : List.of(),
                pods,
                0);
        ObjectState state = ObjectState.newBuilder().setPrePull(survey).build();
        var object = new ObjectVersion("prePull", "prePull", ++version, state);
        observe(new Observation(now(), ObjectKind.SIGNAL, object, null, false, List.of(), false));
    }

    void change(ObjectKind kind, String name, Consumer<ObjectState> change) {
        ObjectState state = objects.get(kind).get(name);
        change.accept(state);
        put(kind, name, state);
    }

    void edit(Consumer<FleetRolloutState> edit) {
        changeSpec(edit.andThen(spec -> spec.setGeneration(spec.getGeneration() + 1)));
    }

    /** On a server that someone has opened to players with its notice still on. */
    void startOverdueMatch(String revision) {
        String name = servers(server -> server.getRevision().equals(revision) && server.getPhase() == ServerPhase.READY)
                .get(0);
        change(ObjectKind.SERVER, name, state -> {
            state.getServer().setPhase(ServerPhase.ALLOCATED);
            state.getServer().setNotice(new Notice(ClosingReason.Release, now()));
        });
    }

    /** Moves one server of the revision. */
    void move(String revision, ServerPhase from, ServerPhase to) {
        setPhase(
                servers(server -> server.getRevision().equals(revision) && server.getPhase() == from)
                        .get(0),
                to);
    }

    /** Drains the node of one server. */
    void displace(ServerPhase phase) {
        change(
                ObjectKind.SERVER,
                servers(server -> server.getPhase() == phase).get(0),
                state -> state.getServer().setDisplaced(true));
    }

    void scale(String set, int replicas) {
        change(ObjectKind.SET, set, state -> {
            state.getSet().setReplicas(replicas);
            state.getSet().setGeneration(state.getSet().getGeneration() + 1);
        });
    }

    void hear(String id, Outcome outcome, String detail) {
        engine.hear(KEY, new CommandResult(id, now(), outcome, detail), now);
    }

    private void actAsAgones() {
        servers(server -> server.getPhase() == ServerPhase.SHUTDOWN).forEach(this::remove);
        servers(server -> server.getPhase() == ServerPhase.BOOTING
                        && !server.getRevision().equals(NEVER_BOOTS)
                        && !serversHang)
                .forEach(name -> setPhase(name, ServerPhase.READY));
        objects.get(ObjectKind.SET).forEach((set, state) -> {
            String revision = state.getSet().getRevision();
            int surplus = servers(server -> set.equals(server.getSetUid())).size()
                    - state.getSet().getReplicas();
            servers(server -> set.equals(server.getSetUid()) && server.getPhase() != ServerPhase.ALLOCATED).stream()
                    .limit(Math.max(0, surplus))
                    .forEach(this::remove);
            for (int i = surplus; i < 0; i++) {
                String name = set + "-" + version;
                var server = ServerState.newBuilder()
                        .setRevision(revision)
                        .setPhase(ServerPhase.BOOTING)
                        .setSetUid(set)
                        .setOverflowMarked(false)
                        .build();
                var pod = new PodState(
                        revision,
                        true,
                        false,
                        false,
                        revision.equals(NEVER_BOOTS) ? "ImagePullBackOff" : null,
                        false,
                        null,
                        null,
                        null);
                put(
                        ObjectKind.SERVER,
                        name,
                        ObjectState.newBuilder().setServer(server).build());
                put(ObjectKind.POD, name, ObjectState.newBuilder().setPod(pod).build());
            }
        });
    }

    private void answer(Command command) {
        CommandAction action = command.getAction();
        if (action.getChore() == Chore.RESEND_SNAPSHOTS) {
            Topic.OBSERVED.forEach(this::snapshot);
        } else if (action.getWriteStatus() != null || mishaps.isEmpty()) {
            hear(command.getId(), obey(action) ? Outcome.APPLIED : Outcome.UNCHANGED, "done");
        } else {
            Outcome mishap = mishaps.remove();
            if (mishap != Outcome.UNKNOWN) {
                hear(command.getId(), mishap, "the script says no");
            }
        }
    }

    /** Returns whether anything changed. */
    private boolean obey(CommandAction action) {
        long before = version;
        if (action.getOpenSet() != null) {
            OpenSet open = action.getOpenSet();
            var set = new SetState(
                    1L, open.getRevision(), open.getReplicas(), spec().getSettings(), false, false, Map.of(), null);
            put(
                    ObjectKind.SET,
                    "game-" + open.getRevision(),
                    ObjectState.newBuilder().setSet(set).build());
        } else if (action.getScaleSet() != null) {
            scale(action.getScaleSet().getName(), action.getScaleSet().getReplicas());
        } else if (action.getConfigureSet() != null) {
            change(
                    ObjectKind.SET,
                    action.getConfigureSet().getName(),
                    state -> state.getSet().setSettings(spec().getSettings()));
        } else if (action.getCloseSet() != null) {
            String set = action.getCloseSet().getName();
            servers(server -> set.equals(server.getSetUid()))
                    .forEach(name -> change(
                            ObjectKind.SERVER, name, state -> state.getServer().setSetUid(null)));
            put(ObjectKind.SET, set, null);
        } else if (action.getRetireServers() != null) {
            RetireServers retire = action.getRetireServers();
            groupOf(retire).skip(retire.getKeep()).forEach(name -> setPhase(name, ServerPhase.SHUTDOWN));
        } else if (action.getMarkOverflow() != null) {
            loose(action.getMarkOverflow().getRevision(), ServerPhase.ALLOCATED)
                    .forEach(name -> change(
                            ObjectKind.SERVER, name, state -> state.getServer().setOverflowMarked(true)));
        } else if (action.getSetAccepting() != null) {
            SetAccepting doors = action.getSetAccepting();
            servers(server -> server.getRevision().equals(doors.getRevision())
                            && (doors.getAccepting() || server.getPhase() == ServerPhase.ALLOCATED))
                    .forEach(name -> change(
                            ObjectKind.SERVER, name, state -> state.getServer().setAccepting(doors.getAccepting())));
            tell(doors.getRevision(), doors.getNotice());
        } else if (action.getSetNotices() != null) {
            tell(action.getSetNotices().getRevision(), action.getSetNotices().getNotice());
        } else if (action.getFetchImages() != null || action.getDeleteFetchPods() != null) {
            surveyFetchPods(action.getFetchImages() == null ? 0 : 1);
        } else if (action.getWriteStatus() != null && action.getWriteStatus().getFleet() == null) {
            // As the actuator does, it keeps the figures that a failure's status lacks.
            changeSpec(spec ->
                    spec.getRecorded().setUpdatedAt(action.getWriteStatus().getUpdatedAt()));
        } else if (action.getWriteStatus() != null) {
            changeSpec(spec -> spec.setRecorded(recorded(action.getWriteStatus())));
        } else if (action.getChore() == Chore.CLAIM) {
            changeSpec(spec -> spec.setClaimed(true));
        } else if (action.getChore() == Chore.REPAIR_FINALIZERS) {
            servers(server -> server.getPhase() == ServerPhase.DELETING).forEach(this::remove);
        } else if (spec() != null) {
            put(ObjectKind.ROLLOUT, KEY.name(), null);
        }
        return version != before;
    }

    private void tell(String revision, NoticeTerms terms) {
        servers(server -> server.getRevision().equals(revision))
                .forEach(name -> change(ObjectKind.SERVER, name, state -> {
                    boolean told = terms != null && !state.getServer().getAccepting();
                    state.getServer().setNotice(told ? new Notice(terms.getReason(), null) : null);
                }));
    }

    private static RecordedStatus recorded(RolloutState state) {
        FleetStatus fleet = state.getFleet();
        return RecordedStatus.newBuilder()
                .setUpdatedAt(state.getUpdatedAt())
                .setTargetRevision(fleet.getTargetRevision())
                .setStableRevision(fleet.getStableRevision())
                .setStartedAt(fleet.getStartedAt())
                .setReadyAtStart(fleet.getReadyAtStart())
                .setRoomAtStart(fleet.getRoomAtStart())
                .setLowestReady(fleet.getLowestReady())
                .setDesired(fleet.getDesired())
                .build();
    }

    private FleetRolloutState spec() {
        ObjectState state = objects.get(ObjectKind.ROLLOUT).get(KEY.name());
        return state == null ? null : state.getFleetRollout();
    }

    private void changeSpec(Consumer<FleetRolloutState> change) {
        if (spec() != null) {
            change(ObjectKind.ROLLOUT, KEY.name(), state -> change.accept(state.getFleetRollout()));
        }
    }

    private Stream<String> groupOf(RetireServers retire) {
        String group = retire.getGroup().name();
        if (group.equals("HUNG")) {
            serversHang = false;
            return servers(server -> server.getPhase() == ServerPhase.BOOTING).stream();
        }
        ServerPhase phase = ServerPhase.valueOf(group.replace("DISPLACED_", ""));
        return group.startsWith("DISPLACED_")
                ? servers(server -> server.getDisplaced() && server.getPhase() == phase).stream()
                : loose(retire.getRevision(), phase);
    }

    private Stream<String> loose(String revision, ServerPhase phase) {
        return servers(server -> server.getSetUid() == null
                        && server.getRevision().equals(revision)
                        && server.getPhase() == phase)
                .stream();
    }

    private List<String> servers(Predicate<ServerState> which) {
        Map<String, ObjectState> servers = objects.get(ObjectKind.SERVER);
        return servers.keySet().stream()
                .filter(name -> which.test(servers.get(name).getServer()))
                .toList();
    }

    private void setPhase(String name, ServerPhase phase) {
        change(ObjectKind.SERVER, name, state -> state.getServer().setPhase(phase));
    }

    private void remove(String name) {
        put(ObjectKind.SERVER, name, null);
        put(ObjectKind.POD, name, null);
    }

    private void observe(Observation observation) {
        try {
            engine.observe(KEY, observation, now);
        } catch (MalformedEventException e) {
            throw new AssertionError(e);
        }
    }
}
