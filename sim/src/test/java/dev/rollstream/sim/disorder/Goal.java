package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.SimCensus;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.SimStage;
import java.util.List;
import java.util.Optional;

/** What the cluster and the status look like once a rollout has got what it asked for. */
record Goal(Surroundings world, Kafka kafka, Truth truth, int room) {
    /** Empty once it is reached. Matches may still be playing. */
    Optional<String> whatIsMissing() {
        SimRollout rollout = world.rollout().get().orElse(null);
        if (rollout == null || rollout.deleting()) {
            return leftovers();
        }
        return servers(rollout.spec()).or(() -> sets(rollout.spec())).or(() -> status(rollout));
    }

    /** Empty once only the target takes new matches, and the status says so. */
    Optional<String> whatIsOld() {
        return world.rollout().get().filter(rollout -> !rollout.deleting()).flatMap(rollout -> {
            RolloutState status = rollout.status();
            boolean done = status != null
                    && status.getObservedGeneration() == rollout.generation()
                    && (status.getPhase() == Phase.Complete
                            || status.getPhase() == Phase.Draining
                            || isStalledByCrashes(status)
                            || truth.placement().podsWait());
            return unless(
                            world.census().idle()
                                    == world.census().idle(rollout.spec().image()),
                            "old idle servers are left")
                    .or(() -> sets(rollout.spec()))
                    .or(() -> unless(done, "the status does not say that it is done"));
        });
    }

    private Optional<String> leftovers() {
        SimCensus census = world.census();
        if (census.total() > census.held() || world.cluster().sets().size() > 0) {
            return Optional.of("it is deleted, and sets, or servers with no match, are left");
        }
        boolean remembered = world.rollout().get().isPresent() || !kafka.states.isEmpty() || leavesTemplates();
        return unless(census.held() > 0 || !remembered, "it is deleted, and its resource, state or templates are left");
    }

    /** Nothing watches templates, so only Kafka knows of those of a rollout of which all else is gone. */
    private boolean leavesTemplates() {
        return !world.rollout().templates().isEmpty() && !kafka.hasLostData();
    }

    private Optional<String> servers(Manifest spec) {
        SimCensus census = world.census();
        Limits limits = truth.limits(spec);
        int overlap = limits.overlap(truth.outgoingSince(world.now(), spec.image()));
        int spare = Math.max(0, limits.desired() + overlap - limits.held());
        int ready = Math.min(spare, room - census.held());
        // A set cannot shed a pod that has no room without putting a Ready server at risk.
        int pending = ready < spare ? spare - limits.floor(Integer.MAX_VALUE, Integer.MAX_VALUE) : 0;
        return unless(census.idle() == census.idle(spec.image()), "old idle servers are left")
                .or(() -> unless(
                        census.idle() >= spare && census.idle() <= spare + pending,
                        "the idle servers are not as many as are spare"))
                .or(() -> unless(census.count(SimStage.READY) == ready, "too few servers are Ready"))
                .or(() -> unless(census.total() == census.live(), "failed or dying servers are left"));
    }

    private Optional<String> sets(Manifest spec) {
        List<SimSet> sets = world.sets();
        if (sets.size() != 1
                || sets.get(0).closing()
                || !sets.get(0).template().image().equals(spec.image())) {
            return Optional.of("the target's set is not the only one");
        }
        return unless(sets.get(0).settings().equals(spec.settings()), "the set has other settings than the spec")
                .or(() -> unless(
                        !spec.overflow()
                                || world.players().matches().stream()
                                        .map(world.cluster().servers()::current)
                                        .noneMatch(server -> server.stage() == SimStage.ALLOCATED
                                                && server.overflow() == SimServer.Overflow.NONE
                                                && (server.seats().capacity() == 0
                                                        || server.drain().refusing())
                                                && !server.template().image().equals(spec.image())),
                        "an old match lacks the overflow marks"));
    }

    private Optional<String> status(SimRollout rollout) {
        RolloutState status = rollout.status();
        if (!rollout.claimed() || status == null || status.getObservedGeneration() != rollout.generation()) {
            return Optional.of("it has no finalizer, or no status for its generation");
        }
        SimCensus census = world.census();
        FleetStatus fleet = status.getFleet();
        Phase phase = census.held() > census.held(rollout.spec().image()) ? Phase.Draining : Phase.Complete;
        boolean waitsForRoom = census.idle() > census.count(SimStage.READY)
                && status.getMessage().contains("Unschedulable");
        boolean counted = fleet.getReplicas() == census.live()
                && fleet.getReadyReplicas() == census.count(SimStage.READY)
                && fleet.getAllocatedReplicas() == census.count(SimStage.ALLOCATED)
                && fleet.getReservedReplicas() == census.count(SimStage.RESERVED)
                && fleet.getRevisions().stream().allMatch(row -> row.getLeaving() == 0);
        return unless(
                        status.getFresh() && (status.getPhase() == phase || waitsForRoom || isStalledByCrashes(status)),
                        "the status is stale, or has the wrong phase")
                .or(() -> unless(counted, "the status has the wrong counts"))
                .or(() ->
                        unless(status.equals(kafka.states.get(SimRollout.KEY)), "rollout-state and the status differ"));
    }

    /** A game can have crashed many of its last matches by chance, and no later ones come to show otherwise. */
    private static boolean isStalledByCrashes(RolloutState status) {
        return status.getPhase() == Phase.Stalled && status.getFleet().getCrashing() != null;
    }

    private static Optional<String> unless(boolean holds, String otherwise) {
        return holds ? Optional.empty() : Optional.of(otherwise);
    }
}
