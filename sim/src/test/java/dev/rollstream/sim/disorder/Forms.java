package dev.rollstream.sim.disorder;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CachedServer;
import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.OverflowOrder;
import dev.rollstream.ingest.observation.Reduced;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.OldClientRules;
import dev.rollstream.schemas.avro.PodEnd;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseRules;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import dev.rollstream.schemas.avro.SlotCount;
import dev.rollstream.schemas.avro.StableHistory;
import dev.rollstream.schemas.avro.TemplateSummary;
import dev.rollstream.schemas.avro.WaveStatus;
import dev.rollstream.sim.agones.SimPod;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The model's objects, reduced as ingest and the actuator reduce real ones. */
final class Forms {
    private static final Map<SimPod.Status, Integer> EXIT_CODES =
            Map.of(SimPod.Status.SUCCEEDED, 0, SimPod.Status.FAILED, 1, SimPod.Status.OOM_KILLED, 137);

    private Forms() {}

    static FleetRolloutState state(SimRollout rollout) {
        // What is read from a spec with a problem is only a placeholder.
        Manifest spec = rollout.spec().usable()
                ? rollout.spec()
                : Manifest.ofReplicas(0).withImage(rollout.spec().image());
        return new FleetRolloutState(
                rollout.generation(),
                spec.image(),
                List.of(spec.image()),
                spec.replicas(),
                spec.autoscaler(),
                spec.strategy().recreate(),
                spec.strategy().maxSurge(),
                spec.strategy().maxUnavailable(),
                spec.strategy().minReadySeconds(),
                ReleaseRules.newBuilder(spec.rules())
                        .setOrders(rollout.orders())
                        .setOldClients(oldClients(spec))
                        .build(),
                10,
                spec.settings(),
                spec.overflow(),
                rollout.claimed(),
                rollout.deleting(),
                recorded(rollout),
                rollout.spec().usable() ? null : "a field cannot be read",
                rollout.kept().standsIn() ? "a field cannot be read" : null,
                Map.of(),
                rollout.spec().usable() && !rollout.kept().standsIn() ? outline(spec.image()) : null);
    }

    /** False for the sets, servers and pods of a native Fleet, which lack a FleetRollout's label. */
    static boolean isWatched(Stored object) {
        return !(object instanceof SimSet set && !set.template().managed())
                && !(object instanceof SimServer server && !server.template().managed())
                && !(object instanceof SimPod pod && !pod.template().managed());
    }

    /** A native Fleet's set has no revision label, and goes by its template. */
    static Reduced reduced(SimSet set) {
        SetState state = state(set);
        if (set.template().managed()) {
            return Reduced.of(state);
        }
        state.setRevision(set.template().image());
        return Reduced.of(state).inFleet(set.template().fleet());
    }

    /** A native Fleet's server goes by the name of its set, which here follows from its template. */
    static Reduced reduced(SimServer server) {
        ServerState state = state(server);
        if (server.template().managed()) {
            return Reduced.of(state);
        }
        state.setRevision(NativeFleetModel.setName(server.template()));
        state.setSlots(Map.of());
        return Reduced.of(state).inFleet(server.template().fleet());
    }

    static SetState state(SimSet set) {
        return new SetState(
                set.generation(),
                set.template().revision(),
                set.replicas(),
                set.settings(),
                set.closing(),
                set.hold() == SimSet.Hold.ONLY_THE_FINALIZER,
                set.template().labels(),
                outline(set.template().image()));
    }

    private static TemplateSummary outline(String image) {
        return new TemplateSummary(List.of(image), null, Map.of());
    }

    static ServerState state(SimServer server) {
        ServerPhase phase = switch (server.stage()) {
            case STARTING -> ServerPhase.STARTING;
            case SCHEDULED -> ServerPhase.BOOTING;
            case READY -> ServerPhase.READY;
            case RESERVED -> ServerPhase.RESERVED;
            case ALLOCATED -> ServerPhase.ALLOCATED;
            case UNHEALTHY -> ServerPhase.FAILED;
            case SHUTDOWN -> ServerPhase.SHUTDOWN;
            case DELETING -> ServerPhase.DELETING;
        };
        return new ServerState(
                server.template().revision(),
                phase,
                server.setUid(),
                server.overflow() == SimServer.Overflow.BY_ROLLSTREAM,
                !server.drain().displacedBy().isEmpty(),
                false,
                !server.drain().refusing(),
                server.seats().capacity() == 0
                        ? Map.of()
                        : Map.of(
                                Scaling.KEY,
                                new SlotCount(
                                        server.seats().taken(), server.seats().capacity())),
                false,
                server.notice(),
                0L);
    }

    static PodState state(SimPod pod) {
        return new PodState(
                pod.template().revision(),
                pod.placed(),
                pod.unschedulable(),
                pod.terminating(),
                pod.waitingReason(),
                pod.status() == SimPod.Status.CONTAINER_CREATING,
                switch (pod.status()) {
                    case SUCCEEDED -> pod.terminating() ? null : PodEnd.EXITED;
                    case FAILED, OOM_KILLED -> pod.terminating() ? null : PodEnd.FAILED;
                    case DISRUPTED -> PodEnd.DISRUPTED;
                    default -> null;
                },
                pod.terminating() ? null : EXIT_CODES.get(pod.status()),
                !pod.terminating() && pod.status() == SimPod.Status.OOM_KILLED ? "OOMKilled" : null);
    }

    static CachedRollout cached(SimRollout rollout) {
        CachedStatus status = rollout.status() == null ? null : CachedStatus.of(rollout.status(), rollout.conditions());
        return new CachedRollout(rollout.uid(), rollout.version(), state(rollout), status);
    }

    static CachedSet cached(SimSet set) {
        return new CachedSet(set.uid(), set.name(), set.version(), state(set), OverflowOrder.USUAL, !set.overflow());
    }

    static CachedServer cached(SimServer server) {
        Instant deletedAt = server.deletedAt() == null ? null : Instant.ofEpochMilli(server.deletedAt());
        return new CachedServer(
                server.uid(),
                server.name(),
                server.version(),
                state(server),
                deletedAt,
                server.node(),
                true,
                Instant.ofEpochMilli(server.createdAt()));
    }

    private static OldClientRules oldClients(Manifest spec) {
        OldClientRules rules = spec.rules().getOldClients();
        return rules == null
                ? null
                : OldClientRules.newBuilder(rules)
                        .setProtocol(Manifest.protocolOf(spec.image()))
                        .build();
    }

    private static RecordedStatus recorded(SimRollout rollout) {
        if (rollout.status() != null) {
            return recorded(rollout.status());
        }
        return rollout.kept().status() == null ? null : checkpoint(rollout);
    }

    private static RecordedStatus checkpoint(SimRollout rollout) {
        RecordedStatus last = recorded(rollout.kept().status());
        last.setUpdatedAt(Instant.EPOCH);
        last.setCopied(rollout.kept().copied());
        last.setLowestReady(0);
        Manifest usable = rollout.kept().usableSpec();
        last.setDesired(usable != null && usable.givesNoSize() ? last.getDesired() : -1);
        ReleaseStatus release = last.getRelease();
        if (release == null) {
            return last;
        }
        last.setRelease(new ReleaseStatus(
                release.getLastOrder(),
                release.getPausedBy(),
                release.getRollback(),
                release.getSteps(),
                release.getStep(),
                null,
                0,
                null,
                false,
                List.of(),
                null,
                0,
                0,
                release.getAwaitingChecks(),
                0L,
                null,
                release.getKept().stream()
                        .map(kept -> new KeptStatus(
                                kept.getProtocol(),
                                kept.getRevision(),
                                kept.getKeptAt(),
                                0,
                                0,
                                0,
                                null,
                                null,
                                kept.getKeptAt(),
                                kept.getClosedBecause()))
                        .toList(),
                false,
                null,
                release.getWave() == null
                        ? null
                        : new WaveStatus(release.getWave().getWaiting(), List.of(), List.of()),
                new StableHistory(List.of(), null),
                release.getSkippedSteps(),
                false));
        return last;
    }

    private static RecordedStatus recorded(RolloutState status) {
        FleetStatus fleet = status.getFleet();
        return new RecordedStatus(
                status.getUpdatedAt(),
                fleet.getTargetRevision(),
                fleet.getStableRevision(),
                fleet.getStartedAt(),
                fleet.getReadyAtStart(),
                fleet.getRoomAtStart(),
                fleet.getLowestReady(),
                fleet.getDesired(),
                fleet.getRelease(),
                false);
    }
}
