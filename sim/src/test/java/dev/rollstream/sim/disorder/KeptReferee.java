package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.Change;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.disorder.Stays.Stay;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Judges the writes to revisions that are kept for old clients: their floors, their limits, and their end. */
final class KeptReferee {

    private final Surroundings world;
    private final Truth truth;
    private final Rulings rulings;
    /** By revision. Like a rejection, it binds from when the resource's status holds it. */
    private final Map<String, Long> keptSince = new HashMap<>();
    /** By protocol, when it was last the target's. */
    private final Map<String, Instant> targetedAt = new HashMap<>();
    /** By revision, when the resource's status last listed it. The lifeline goes by that. */
    private final Map<String, Long> listedAt = new HashMap<>();

    KeptReferee(Surroundings world, Truth truth, Rulings rulings) {
        this.world = world;
        this.truth = truth;
        this.rulings = rulings;
        world.rollout().listen(this::edited);
    }

    void published(RolloutState state) {
        String protocol = Manifest.protocolOf(state.getFleet().getTargetRevision());
        targetedAt.put(protocol, state.getUpdatedAt());
        keptSince.keySet().removeIf(revision -> Manifest.protocolOf(revision).equals(protocol));
    }

    /** The safe Ready servers of each revision that has a protocol. */
    Map<String, Integer> ready() {
        return world.census().revisions().stream()
                .filter(revision -> !Manifest.protocolOf(revision).isEmpty())
                .collect(Collectors.toMap(revision -> revision, truth::safeReadyOf));
    }

    /** A write has cost Ready servers. False if they were not a kept revision's. {@code order} is null for the lifeline. */
    boolean judgesRemoval(Kafka.Order order, long cacheAsOf, Map<String, Integer> before) {
        String revision = before.keySet().stream()
                .filter(one -> truth.safeReadyOf(one) < before.get(one))
                .findFirst()
                .orElse(null);
        if (revision == null || !isKept(order, cacheAsOf, revision)) {
            return false;
        }
        if (order == null) {
            checkDueToClose(revision);
        } else if (rulings.behind(order.command()).stream().allMatch(fleet -> isOpen(fleet, revision))) {
            checkFloor(order, Math.min(cacheAsOf, order.viewAsOf()), revision);
        }
        return true;
    }

    /** A write has ordered more servers of this set. False if it is not kept, and the lifeline has no cause to think so. */
    boolean judgesGrowth(Kafka.Order order, long cacheAsOf, SimSet set) {
        String revision = set.template().revision();
        SimRollout rollout = order == null
                ? world.rollout().get().orElse(null)
                : rulings.editOf(order.command()).orElse(null);
        if (rollout == null || rollout.spec().rules().getOldClients() == null) {
            return false;
        }
        Manifest spec = rollout.spec();
        long decidedAt = order == null ? cacheAsOf : rulings.issuedAt(order.command());
        boolean returning = order == null && (revision.equals(spec.image()) || LifelineReferee.awaitsRollback(rollout));
        if (decidedAt > endOf(revision, spec) && !returning) {
            throw new Violation(Violation.Invariant.KEPT_CLOSES, set.name() + " was grown after its maxSeconds");
        }
        if (!isKept(order, cacheAsOf, revision)) {
            return false;
        }
        long since = order == null ? 0 : order.viewAsOf();
        int most =
                mostBuffer(spec, since) + truth.displacedReady() + truth.endedSince(order == null ? cacheAsOf : since);
        if (order != null && hasACeiling(order.command().getAction())) {
            // In the transaction of a rollback or of its end, a revision is both. Only a target's growth has a ceiling.
            return false;
        } else if (order != null && truth.idleWantedOf(set) > most) {
            throw new Violation(
                    Violation.Invariant.KEPT_BOUNDED,
                    set.name() + " was asked for " + truth.idleWantedOf(set) + " idle servers, and may have " + most);
        }
        return true;
    }

    private static boolean hasACeiling(CommandAction action) {
        if (action.getOpenSet() != null) {
            return action.getOpenSet().getMaxServers() != null;
        }
        return action.getScaleSet() == null || action.getScaleSet().getMaxServers() != null;
    }

    /** Those of {@link Truth#safeReady} that are no part of the target's floor. */
    int keptReady(FleetStatus fleet) {
        return keptOf(fleet).stream()
                .mapToInt(kept -> truth.safeReadyOf(kept.getRevision()) - truth.shunnedReadyOf(kept.getRevision()))
                .sum();
    }

    /** The places in a full cluster that kept buffers have taken, as any other workload might. */
    int keptIdleSince(long since, FleetStatus fleet) {
        return (int) truth.stays()
                .atAnyTime(since)
                .filter(stay -> stay.stage().live() && !stay.stage().held())
                .filter(stay -> keptOf(fleet).stream()
                        .anyMatch(kept -> kept.getRevision().equals(stay.revision())))
                .map(stay -> stay.server().uid())
                .distinct()
                .count();
    }

    /** The matches that kept revisions had at that time, and that have ended. Their places were never the target's room. */
    int keptMatchesEndedSince(long since) {
        return Truth.count(
                truth.stays().ended(since),
                stay -> stay.stage().held()
                        && !stay.next().live()
                        && stay.from() < since
                        && listedAt.getOrDefault(stay.revision(), 0L) >= since);
    }

    /** The idle servers that other protocols may have on top of the target's, within the autoscaler's maximum. */
    int onTop(Kafka.Order order, Manifest spec) {
        int protocols = rulings.behind(order.command()).stream()
                .mapToInt(fleet -> openIn(fleet) + (differsFromStable(fleet, spec) ? 1 : 0))
                .max()
                .orElse(0);
        return protocols == 0
                ? 0
                : Math.min(protocols * mostBuffer(spec, order.viewAsOf()), roomAbove(spec, order, Math::min));
    }

    /** The spare servers that the target may have given up to kept buffers, under the autoscaler's maximum. */
    int yielded(Kafka.Order order, Manifest spec, FleetStatus fleet) {
        int protocols = openIn(fleet);
        return protocols == 0
                ? 0
                : Math.max(0, protocols * mostBuffer(spec, order.viewAsOf()) - roomAbove(spec, order, Math::max));
    }

    static boolean differsFromStable(FleetStatus fleet, Manifest spec) {
        String stable = fleet.getStableRevision() == null ? "" : Manifest.protocolOf(fleet.getStableRevision());
        return spec.rules().getOldClients() != null
                && !stable.isEmpty()
                && !stable.equals(Manifest.protocolOf(fleet.getTargetRevision()));
    }

    static List<KeptStatus> keptOf(FleetStatus fleet) {
        return fleet.getRelease() == null ? List.of() : fleet.getRelease().getKept();
    }

    boolean hasBeenListed(String revision) {
        return listedAt.containsKey(revision);
    }

    /** When the revision must be closed, if it is kept. */
    long endOf(String revision, Manifest spec) {
        Long since = keptSince.get(revision);
        return since == null
                ? Long.MAX_VALUE
                : since + 1000L * spec.rules().getOldClients().getMaxSeconds();
    }

    private void checkFloor(Kafka.Order order, long since, String revision) {
        Manifest spec = rulings.editOf(order.command()).orElseThrow().spec();
        boolean squeezed = rulings.behind(order.command()).stream().anyMatch(fleet -> yielded(order, spec, fleet) > 0)
                || truth.limitsSince(since, spec).stream().anyMatch(limits -> limits.isCapped() && limits.spare() == 0);
        int floor = squeezed ? 0 : spec.rules().getOldClients().getMinReady();
        Predicate<Stay> own = stay -> stay.revision().equals(revision);
        // Agones picks a shrinking's victims later, among servers that neither view has seen start or get Ready.
        int unseen = Truth.count(
                        truth.stays().begun(since), own.and(stay -> stay.stage().live()))
                + truth.diedSince(since, own);
        int booting = Truth.count(truth.stays().atAnyTime(since), own.and(Stay::booting));
        int ready = truth.safeReadyOf(revision);
        if (ready + unseen + Math.min(booting, Math.max(0, floor - 1)) < floor) {
            throw new Violation(
                    Violation.Invariant.KEPT_FLOOR,
                    order.command().getId() + " left " + revision + " " + ready + " Ready, and minReady is " + floor);
        }
    }

    private void checkDueToClose(String revision) {
        boolean due = world.rollout().get().stream()
                .allMatch(rollout -> rollout.status() == null
                        || !isOpen(rollout.status().getFleet(), revision)
                        || rollout.orders().stream()
                                .anyMatch(order -> order.getProtocols().contains(Manifest.protocolOf(revision)))
                        || keptOf(rollout.status().getFleet()).stream()
                                .anyMatch(kept -> kept.getRevision().equals(revision)
                                        && !world.instant()
                                                .isBefore(kept.getKeptAt()
                                                        .plusSeconds(rollout.spec()
                                                                .rules()
                                                                .getOldClients()
                                                                .getMaxSeconds()))));
        if (!due) {
            throw new Violation(
                    Violation.Invariant.KEPT_FLOOR, "the lifeline took a Ready server of " + revision + " unasked");
        }
    }

    private int mostBuffer(Manifest spec, long since) {
        int spare = spec.scaling() instanceof Scaling.FreeSeats ? new Limits(spec, 0, 0).desired() : 0;
        return Math.max(
                Math.max(spare, spec.rules().getOldClients().getMinReady()),
                SurgeReferee.most(truth.upperLimitsSince(since, spec), Limits::spare));
    }

    private int roomAbove(Manifest spec, Kafka.Order order, IntBinaryOperator whichDesired) {
        int desired = truth.limitsSince(order.viewAsOf(), spec).stream()
                .mapToInt(Limits::desired)
                .reduce(whichDesired)
                .orElseThrow();
        return spec.buffer() == null || spec.scaling() instanceof Scaling.FreeSeats
                ? Integer.MAX_VALUE
                : Math.max(0, spec.buffer().getMaxReplicas() - desired);
    }

    private boolean isKept(Kafka.Order order, long cacheAsOf, String revision) {
        return order == null
                ? listedAt.getOrDefault(revision, 0L) >= cacheAsOf
                : rulings.behind(order.command()).stream()
                        .flatMap(fleet -> keptOf(fleet).stream())
                        .anyMatch(kept -> kept.getRevision().equals(revision));
    }

    private static boolean isOpen(FleetStatus fleet, String revision) {
        return keptOf(fleet).stream()
                .anyMatch(kept -> kept.getRevision().equals(revision) && kept.getClosedBecause() == null);
    }

    private static int openIn(FleetStatus fleet) {
        return (int) keptOf(fleet).stream()
                .filter(kept -> kept.getClosedBecause() == null)
                .count();
    }

    private void edited(Change<SimRollout> change) {
        SimRollout rollout = change.latest();
        listedAt.replaceAll((revision, at) -> Math.min(at, world.now()));
        if (change.before() == null && rollout.kept().status() == null) {
            keptSince.clear();
        }
        RolloutState status = rollout.status();
        for (KeptStatus kept : status == null ? List.<KeptStatus>of() : keptOf(status.getFleet())) {
            listedAt.put(kept.getRevision(), Long.MAX_VALUE);
            if (status.getUpdatedAt().isAfter(targetedAt.getOrDefault(kept.getProtocol(), Instant.EPOCH))) {
                keptSince.putIfAbsent(kept.getRevision(), status.getUpdatedAt().toEpochMilli());
            }
        }
    }
}
