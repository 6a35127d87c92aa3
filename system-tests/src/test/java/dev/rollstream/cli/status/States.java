package dev.rollstream.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.runtime.KafkaSession;
import dev.rollstream.schemas.AvroTypes;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.Topic;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.Comparison;
import dev.rollstream.schemas.avro.CrashingStatus;
import dev.rollstream.schemas.avro.DeathCause;
import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DeathGroup;
import dev.rollstream.schemas.avro.EndCounts;
import dev.rollstream.schemas.avro.Evidence;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.InstanceStatus;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.OverdueMatch;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.PrePullPhase;
import dev.rollstream.schemas.avro.PrePullStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RollbackCause;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A fleet in the middle of a rollout. */
public final class States {
    static final Instant UPDATED = Instant.parse("2026-03-01T12:00:00Z");

    static {
        // A builder reads the default of a field that holds a record only once Avro trusts its class.
        AvroTypes.schema(RolloutState.class);
    }

    private States() {}

    public static RolloutState of(String namespace, String name) {
        var fleet = FleetStatus.newBuilder()
                .setTargetRevision("bbbbbbbbbb")
                .setStableRevision("aaaaaaaaaa")
                .setDesired(20)
                .setSpare(8)
                .setSurge(2)
                .setFloor(6)
                .setReplicas(22)
                .setReadyReplicas(7)
                .setReservedReplicas(1)
                .setAllocatedReplicas(11)
                .setStartedAt(UPDATED.minusSeconds(300))
                .setReadyAtStart(8)
                .setRoomAtStart(20)
                .setLowestReady(6)
                .setOverdueMatches(List.of())
                .setRevisions(List.of(
                        new RevisionStatus("bbbbbbbbbb", List.of("game:2"), 3, 4, 0, 1, 0, 8, null, false, null),
                        new RevisionStatus("aaaaaaaaaa", List.of(), 0, 3, 1, 10, 2, null, null, false, null)));
        return RolloutState.newBuilder()
                .setCluster("default")
                .setKind(RolloutKey.FLEET_ROLLOUT)
                .setNamespace(namespace)
                .setName(name)
                .setUid("uid")
                .setUpdatedAt(UPDATED)
                .setObservedGeneration(2)
                .setPhase(Phase.Progressing)
                .setMessage("waiting for 3 servers")
                .setFresh(true)
                .setDeleting(false)
                .setFleet(fleet.build())
                .build();
    }

    /** With old matches that are past their close-by. */
    public static RolloutState ofOverdue(String namespace, String name) {
        RolloutState state = of(namespace, name);
        state.getFleet().setOverdue(12);
        state.getFleet()
                .setOverdueMatches(
                        List.of(new OverdueMatch("game-x7k2p", ClosingReason.Release, UPDATED.minusSeconds(600))));
        return state;
    }

    /** Its stable revision crashes matches. */
    public static RolloutState ofCrashes(String namespace, String name) {
        RolloutState state = of(namespace, name);
        var outOfMemory = new DeathGroup("aaaaaaaaaa", DeathCause.OutOfMemory, 137, 15L, 14L, "game-x7k2p", UPDATED);
        state.getFleet().setDeaths(new DeathCounts(UPDATED.minusSeconds(50), 15L, 14L, 0L, List.of(outOfMemory)));
        state.getFleet().setCrashing(new CrashingStatus("aaaaaaaaaa", 14L, 15L, UPDATED.minusSeconds(40)));
        return state;
    }

    /** At a canary step, where the target crashes some of its matches. */
    public static RolloutState ofCanary(String namespace, String name) {
        RolloutState state = of(namespace, name);
        state.getFleet()
                .setRelease(ReleaseStatus.newBuilder()
                        .setLastOrder(0)
                        .setSteps(List.of(new CanaryStep(20, 60, 30, null)))
                        .setStep(0)
                        .setStepReachedAt(UPDATED.minusSeconds(40))
                        .setStepMatches(21)
                        .setStepAllocations(140)
                        .setStepTargetAllocations(26)
                        .setAnalyzing(false)
                        .setAnalysis(List.of())
                        .setKept(List.of())
                        .setEvidence(new Evidence(
                                new EndCounts(21L, 4L, 3L, 2L), new EndCounts(990L, 11L, 10L, 0L), Comparison.Suspect))
                        .build());
        return state;
    }

    /** The same release past its step, with the stable revision kept for its protocol. */
    public static RolloutState ofPatchDay(String namespace, String name) {
        RolloutState state = ofCanary(namespace, name);
        ReleaseStatus release = state.getFleet().getRelease();
        release.setStep(1);
        release.setProtocolsDiffer(true);
        release.setKept(List.of(new KeptStatus(
                "7",
                "aaaaaaaaaa",
                UPDATED.minusSeconds(200),
                9,
                3,
                11,
                UPDATED.minusSeconds(20),
                null,
                UPDATED.plusSeconds(880),
                null)));
        return state;
    }

    /** The same release, while its images are being fetched. */
    public static RolloutState ofFetch(String namespace, String name) {
        RolloutState state = ofCanary(namespace, name);
        state.getFleet()
                .getRelease()
                .setPrePull(new PrePullStatus(
                        PrePullPhase.Fetching,
                        200,
                        120,
                        10,
                        1,
                        UPDATED.plusSeconds(600),
                        0L,
                        "node-7 says ErrImagePull: EOF"));
        return state;
    }

    /** The same release, rolled back on its evidence. */
    public static RolloutState ofRollback(String namespace, String name) {
        RolloutState state = ofCanary(namespace, name);
        var then = new Evidence(new EndCounts(24L, 7L, 6L, 2L), new EndCounts(1000L, 11L, 10L, 0L), Comparison.Worse);
        ReleaseStatus release = state.getFleet().getRelease();
        release.setStep(1);
        release.setRollback(new RollbackStatus(
                "bbbbbbbbbb", "aaaaaaaaaa", RollbackCause.TooManyFailures, "it crashes", UPDATED, then));
        release.setEvidence(new Evidence(null, new EndCounts(1200L, 13L, 12L, 1L), Comparison.Undecided));
        state.getFleet().setTargetRevision("aaaaaaaaaa");
        state.setPhase(Phase.RolledBack);
        return state;
    }

    /** A node rollout that waits for matches. */
    public static RolloutState ofNodes(String namespace, String name) {
        RolloutState state = of(namespace, name);
        var waiting = new InstanceStatus(
                "i-1", "node-1", "waiting for 3 matches to end", 3, "Outdated", null, null, 0, List.of());
        state.setKind(RolloutKey.NODE_ROLLOUT);
        state.setMessage("2 instances to go");
        state.setFleet(null);
        state.setNodes(new NodeStatus(
                "game-nodes",
                3,
                5,
                2,
                1,
                UPDATED.minusSeconds(300),
                true,
                true,
                true,
                List.of(waiting),
                List.of("i-9"),
                false,
                null,
                false,
                0,
                0,
                0,
                0,
                0));
        return state;
    }

    public static RolloutKey key(RolloutState state) {
        return RolloutKey.ofState(state);
    }

    public static Map<RolloutKey, RolloutState> byKey(RolloutState... states) {
        return Stream.of(states).collect(Collectors.toMap(States::key, state -> state));
    }

    public static void publish(KafkaSession session, RolloutState... states) {
        for (RolloutState state : states) {
            publish(session, key(state).toString(), session.format(Topic.STATE).write(state));
        }
    }

    public static void publish(KafkaSession session, String key, byte[] value) {
        try (var producer = session.producer(Map.of())) {
            assertThat(producer.send(new ProducerRecord<>(session.name(Topic.STATE), key, value)))
                    .succeedsWithin(Duration.ofMinutes(1));
        }
    }
}
