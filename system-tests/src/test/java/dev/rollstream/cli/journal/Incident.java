package dev.rollstream.cli.journal;

import dev.rollstream.runtime.Policies;
import dev.rollstream.schemas.avro.BufferPolicy;
import dev.rollstream.schemas.avro.CountOrPercent;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Leader;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.ObjectState;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.PrePullRules;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.SignalState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One rollout's life, with every kind of entry, command and answer in it.
 *
 * @param storesMidway the stores at {@link #MIDWAY}, when the second good revision is on trial
 */
public record Incident(List<JournalEntry> journal, List<RolloutState> states, Recording storesMidway) {
    public static final Instant START = Instant.parse("2025-03-01T12:00:00Z");
    public static final Instant BAD_RELEASE = START.plusSeconds(120);
    public static final Instant GOOD_RELEASE = START.plusSeconds(180);
    public static final Instant MIDWAY = GOOD_RELEASE.plusSeconds(1);
    public static final Instant DELETION = START.plusSeconds(4200);
    public static final String OLD = "1111111111";
    public static final String BAD = Puppet.NEVER_BOOTS;
    public static final String NEW = "2222222222";

    private static final Duration A_WHILE = Duration.ofSeconds(5);

    public static Incident play() {
        var recording = new Recording();
        return play(recording, new Puppet(recording, START), () -> {});
    }

    /**
     * The same with its rarest entries too: a match is overdue, the engine stands still, a leader does not answer, an image cannot be fetched, a
     * server hangs, and in the end an entry is refused as too large.
     */
    public static Incident playAndFail() {
        var recording = new Recording();
        var fleet = new Puppet(recording, START);
        Incident incident = play(recording, fleet, () -> {
            fleet.startOverdueMatch(NEW);
            fleet.run(A_WHILE);
            fleet.move(NEW, ServerPhase.ALLOCATED, ServerPhase.SHUTDOWN);
            fleet.run(Duration.ofSeconds(20));
            fleet.standStill(Duration.ofSeconds(20));
            awaitALeaderAndFetchAWrongTag(fleet);
            fleet.serversHang = true;
            fleet.move(NEW, ServerPhase.READY, ServerPhase.SHUTDOWN);
        });
        recording.refusesNextEntry = true;
        fleet.put(
                ObjectKind.NODE,
                "node-b",
                ObjectState.newBuilder().setNode(new NodeState(false)).build());
        fleet.run(A_WHILE);
        return incident;
    }

    private static Incident play(Recording recording, Puppet fleet, Runnable afterOutages) {
        create(fleet);
        for (int players = 0; players < 3; players++) {
            fleet.move(OLD, ServerPhase.READY, ServerPhase.ALLOCATED);
            fleet.run(A_WHILE);
        }
        fleet.mishaps.addAll(List.of(Outcome.FAILED, Outcome.EXPIRED, Outcome.REFUSED, Outcome.UNKNOWN));
        fleet.edit(spec -> spec.setSettings("distributed"));
        runUntil(fleet, BAD_RELEASE);

        fleet.mishaps.add(Outcome.REJECTED);
        release(fleet, BAD, "game:typo");
        fleet.run(A_WHILE);
        fleet.displace(ServerPhase.BOOTING);
        runUntil(fleet, GOOD_RELEASE);
        release(fleet, NEW, "game:2");
        runUntil(fleet, MIDWAY);
        Recording midway = recording.copyOfStores();
        fleet.run(Duration.ofSeconds(29));
        for (ServerPhase end : List.of(ServerPhase.FAILED, ServerPhase.DELETING, ServerPhase.SHUTDOWN)) {
            fleet.move(OLD, ServerPhase.ALLOCATED, end);
            fleet.run(Duration.ofSeconds(20));
        }

        fleet.displace(ServerPhase.READY);
        fleet.run(A_WHILE);
        sufferOutages(fleet);
        afterOutages.run();
        runUntil(fleet, DELETION);
        fleet.edit(spec -> spec.setDeleting(true));
        fleet.run(Duration.ofSeconds(20));
        return new Incident(recording.journal, recording.states, midway);
    }

    /** The snapshot of pods is lost, so that it has to be asked for. */
    private static void create(Puppet fleet) {
        var spec = FleetRolloutState.newBuilder()
                .setGeneration(1)
                .setRevision(OLD)
                .setImages(List.of("game:1"))
                .setReplicas(0)
                .setAutoscaler(Policies.of(new BufferPolicy(new CountOrPercent(4, false), 4, 20)))
                .setRecreate(false)
                .setMaxSurge(new CountOrPercent(25, true))
                .setMaxUnavailable(new CountOrPercent(25, true))
                .setMinReadySeconds(0)
                .setSettings("packed")
                .setOverflow(true)
                .setClaimed(false)
                .setDeleting(false)
                .build();
        fleet.put(
                ObjectKind.ROLLOUT,
                Puppet.KEY.name(),
                ObjectState.newBuilder().setFleetRollout(spec).build());
        List.of(ObjectKind.ROLLOUT, ObjectKind.SET, ObjectKind.SERVER).forEach(fleet::snapshot);
        fleet.run(Duration.ofSeconds(80));
    }

    private static void release(Puppet fleet, String revision, String image) {
        fleet.edit(spec -> {
            spec.setRevision(revision);
            spec.setImages(List.of(image));
        });
    }

    private static void awaitALeaderAndFetchAWrongTag(Puppet fleet) {
        fleet.edit(spec -> spec.setRules(ReleaseRules.newBuilder(spec.getRules())
                .setPrePull(new PrePullRules(90, 10, 900))
                .setAfter(List.of(new Leader("", "default", "playtest", 0)))
                .build()));
        release(fleet, BAD, "game:typo");
        fleet.run(Duration.ofSeconds(20));
        fleet.edit(spec -> spec.setRules(
                ReleaseRules.newBuilder(spec.getRules()).setAfter(List.of()).build()));
        fleet.run(A_WHILE);
        fleet.surveyFetchPods(0);
        fleet.run(A_WHILE);
        release(fleet, NEW, "game:2");
        fleet.run(A_WHILE);
    }

    private static void sufferOutages(Puppet fleet) {
        for (boolean ready : List.of(false, true)) {
            fleet.put(
                    ObjectKind.NODE,
                    "node-a",
                    ObjectState.newBuilder().setNode(new NodeState(ready)).build());
            fleet.run(A_WHILE);
        }
        var answer = new SignalState("webhook/main", fleet.now(), null, null, null, null, "the connection was refused");
        fleet.signal(answer);
        fleet.heartbeats = false;
        fleet.run(Duration.ofSeconds(40));
        fleet.heartbeats = true;
        fleet.scale("game-" + NEW, 5);
        fleet.hear("lifeline-1", Outcome.APPLIED, "with the orchestrator silent, added 1 replica");
    }

    private static void runUntil(Puppet fleet, Instant moment) {
        fleet.run(Duration.between(fleet.now(), moment));
    }
}
