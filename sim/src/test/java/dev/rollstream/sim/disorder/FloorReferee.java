package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.sim.agones.SimStage;
import dev.rollstream.sim.disorder.Stays.Stay;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Holds each write that costs a Ready server to the floor.
 *
 * <p>A command is judged by the spec that it was decided for. Every allowance counts things that really happened to
 * servers, and lasts only while the orchestrator's view or the actuator's cache lacked them.
 */
final class FloorReferee {
    /** What a check was worth. */
    enum Check {
        COULD_HAVE_FAILED("floor checks that could have failed"),
        COULD_NOT_HAVE_FAILED("floor checks that could not have failed"),
        NO_FLOOR("floor checks under Recreate, a deletion or a floor of 0");

        final String label;

        Check(String label) {
            this.label = label;
        }
    }

    /** Added to a boot time: a second for rollstream to react, and one for the blur of its own record of times. */
    private static final long REACTION_MILLIS = 2_000;

    private static final long REMEASURE_MILLIS = 60_000;

    private record Bound(int floor, int allowed) {
        int ready() {
            return floor - allowed;
        }
    }

    private final Surroundings world;
    private final Truth truth;
    private final Rulings rulings;
    private final KeptReferee kept;
    private final Map<Check, Long> checks = new EnumMap<>(Check.class);

    FloorReferee(Surroundings world, Truth truth, Rulings rulings, KeptReferee kept) {
        this.kept = kept;
        this.world = world;
        this.truth = truth;
        this.rulings = rulings;
    }

    Map<Check, Long> checks() {
        return checks;
    }

    /** A write has left {@code cost} fewer Ready servers. The actuator's cache showed all up to {@code cacheAsOf}. */
    void check(Kafka.Order order, long cacheAsOf, int cost) {
        Manifest spec = rulings.editOf(order.command())
                .filter(rollout -> !rollout.deleting())
                .map(SimRollout::spec)
                .orElse(null);
        if (spec == null) {
            checks.merge(Check.NO_FLOOR, 1L, Long::sum);
            return;
        }
        Bound bound = costsOnlyTheUnseen(order, cacheAsOf, cost)
                ? new Bound(0, 0)
                : rulings.behind(order.command()).stream()
                        .map(fleet -> bound(order, cacheAsOf, spec, fleet))
                        .min(Comparator.comparingInt(Bound::ready))
                        .orElseThrow();
        int yielded = rulings.behind(order.command()).stream()
                .mapToInt(fleet -> kept.yielded(order, spec, fleet))
                .max()
                .orElse(0);
        checks.merge(worth(bound, spec, yielded), 1L, Long::sum);
        int ready = truth.safeReady()
                - rulings.behind(order.command()).stream()
                        .mapToInt(kept::keptReady)
                        .min()
                        .orElse(0);
        if (Math.max(0, ready) < bound.ready()) {
            throw new Violation(
                    Violation.Invariant.FLOOR_KEPT,
                    order.command().getId() + " left " + ready + " Ready; the floor is " + bound.floor
                            + ", and players and crashes excuse " + bound.allowed);
        }
    }

    private Check worth(Bound bound, Manifest spec, int yielded) {
        if (truth.limits(spec).floor(Integer.MAX_VALUE, Integer.MAX_VALUE) <= yielded) {
            return Check.NO_FLOOR;
        }
        return bound.ready() > 0 ? Check.COULD_HAVE_FAILED : Check.COULD_NOT_HAVE_FAILED;
    }

    /** Replacements never excuse the loss of the last Ready server. */
    private Bound bound(Kafka.Order order, long cacheAsOf, Manifest spec, FleetStatus fleet) {
        int floor = Math.max(0, floor(order, spec, fleet) - kept.yielded(order, spec, fleet));
        int allButTheLast = Math.max(0, floor - 1) + unseenByActuator(order, cacheAsOf);
        return new Bound(floor, Math.min(allButTheLast, allowed(order, cacheAsOf, spec, fleet)));
    }

    private int unseenByActuator(Kafka.Order order, long cacheAsOf) {
        return truth.takenSince(cacheAsOf)
                + truth.diedSince(cacheAsOf, stay -> stay.stage() == SimStage.READY)
                + shedBeforeRegrowth(order, cacheAsOf);
    }

    /** A set that has been grown again no longer shows that Agones has taken Ready servers for its last shrinking. */
    private int shedBeforeRegrowth(Kafka.Order order, long cacheAsOf) {
        var scale = order.command().getAction().getScaleSet();
        if (scale == null) {
            return 0;
        }
        int shed = Truth.count(
                truth.stays().ended(cacheAsOf),
                stay -> stay.stage() == SimStage.READY
                        && stay.next() == SimStage.SHUTDOWN
                        && scale.getUid().equals(stay.server().setUid()));
        return Math.min(shed, truth.startedSince(cacheAsOf, scale.getUid()));
    }

    /** The lowest that the view can have made it. */
    private int floor(Kafka.Order order, Manifest spec, FleetStatus fleet) {
        CommandAction action = order.command().getAction();
        String target = fleet.getTargetRevision();
        Rulings.Start start = rulings.startOf(fleet);
        boolean drains = isDrain(action);
        // Agones can start a server for a set that is being closed, and the view may not have shown it yet.
        // A kept revision is a fleet of its own.
        boolean alone = action.getScaleSet() != null
                && truth.stays()
                        .lasting()
                        .filter(stay -> KeptReferee.keptOf(fleet).stream()
                                .noneMatch(one -> one.getRevision().equals(stay.revision())))
                        .noneMatch(stay -> !stay.revision().equals(target)
                                && (stay.booting() || stay.stage() == SimStage.READY)
                                && stay.server().createdAt() < order.viewAsOf());
        boolean makesRoom = !drains && mayMakeRoom(order, spec, start);
        int readyAtStart = alone || drains ? Integer.MAX_VALUE : start.mostReady();
        int room = makesRoom ? room(order, start) - kept.keptIdleSince(order.viewAsOf(), fleet) : Integer.MAX_VALUE;
        boolean maySpend = drains
                || makesRoom
                || truth.hasBeenUp(target, start.asOf())
                || spec.strategy().maxSurge().getValue() == 0;
        return truth.limitsSince(order.viewAsOf(), spec).stream()
                .mapToInt(limits -> maySpend ? limits.floor(readyAtStart, room) : limits.spare())
                .min()
                .orElseThrow();
    }

    /**
     * The fewest pods that the fleet can be known to have had room for. It does not sink with what is retired. But a
     * cluster can shrink, so after a minute a fleet that has all the Ready servers that it began with may measure again.
     */
    private int room(Kafka.Order order, Rulings.Start start) {
        Placement placement = truth.placement();
        int placed = placement.placedThroughout(order.viewAsOf());
        int ready = Truth.count(truth.stays().atAnyTime(order.viewAsOf()), stay -> stay.stage() == SimStage.READY);
        boolean measuresAgain = start.fewestReady() > 0
                && ready >= start.fewestReady()
                && world.now() >= start.asOf() + REMEASURE_MILLIS;
        return measuresAgain
                ? placed
                : Math.max(
                        placed,
                        start.fewestPlaced()
                                - placement.lostSince(start.asOf())
                                - kept.keptMatchesEndedSince(start.asOf()));
    }

    /** Pods wait for a node, and the first of this rollout began to at least nodeWaitSeconds ago. */
    private boolean mayMakeRoom(Kafka.Order order, Manifest spec, Rulings.Start start) {
        long decidedAt = rulings.issuedAt(order.command());
        Placement placement = truth.placement();
        return placement.firstWait(order.viewAsOf()) <= decidedAt
                && placement.firstWait(start.asOf())
                        <= decidedAt - 1000L * spec.rules().getNodeWaitSeconds();
    }

    /**
     * The planner and the actuator each count, so each gives a limit, and the lower one binds. Both may count the
     * replacements of servers that players have just taken. The planner's replacements must still be on their way, and
     * it cannot know what has been taken, has died, or has been started in a shrinking set since its view. The actuator goes by the planner's count of
     * replacements, and cannot know what its cache lacks.
     */
    private int allowed(Kafka.Order order, long cacheAsOf, Manifest spec, FleetStatus fleet) {
        long viewAsOf = order.viewAsOf();
        long minReadyMillis = 1000L * spec.strategy().minReadySeconds();
        long decidedAt = rulings.issuedAt(order.command());
        long refillMillis =
                truth.bootTimes().longest(fleet.getTargetRevision(), viewAsOf) + REACTION_MILLIS + minReadyMillis;
        Predicate<Stay> onItsWay = stay -> stay.booting()
                && !truth.placement().hinderedThroughout(stay.server().name(), viewAsOf);
        int byPlanner = truth.takenSince(viewAsOf)
                + truth.diedSince(viewAsOf, stay -> stay.stage() == SimStage.READY || stay.booting());
        var scale = order.command().getAction().getScaleSet();
        byPlanner += scale == null ? 0 : truth.startedSince(viewAsOf, scale.getUid());
        int byActuator = unseenByActuator(order, cacheAsOf);
        for (String revision : refilled(order.command().getAction(), fleet)) {
            Predicate<Stay> known = stay -> stay.revision().equals(revision) && stay.from() <= decidedAt;
            int taken = Truth.count(truth.stays().begun(viewAsOf - refillMillis), known.and(Stay::takenByPlayers));
            long wereOnTheirWay = truth.stays()
                    .atAnyTime(viewAsOf)
                    .filter(known.and(onItsWay))
                    .map(stay -> stay.server().uid())
                    .distinct()
                    .count();
            int areOnTheirWay = Truth.count(
                    truth.stays().lasting(),
                    onItsWay.and(stay -> stay.revision().equals(revision)));
            byPlanner += Math.min(taken, areOnTheirWay);
            byActuator += (int) Math.min(taken, wereOnTheirWay);
        }
        return Math.min(byPlanner, byActuator);
    }

    /** The revisions whose replacements may be counted: only the target's, when old servers are retired for it. */
    private List<String> refilled(CommandAction action, FleetStatus fleet) {
        return action.getScaleSet() != null || isDrain(action)
                ? world.census().revisions()
                : List.of(fleet.getTargetRevision());
    }

    private static boolean isDrain(CommandAction action) {
        return action.getRetireServers() != null && action.getRetireServers().getGroup() == RetireGroup.DISPLACED_READY;
    }

    /** Agones picks a shrinking's victims later, so the write cannot spare those that get Ready as it is made. */
    private boolean costsOnlyTheUnseen(Kafka.Order order, long cacheAsOf, int cost) {
        var scale = order.command().getAction().getScaleSet();
        return scale != null && cost <= truth.bootedSince(cacheAsOf, scale.getUid());
    }
}
