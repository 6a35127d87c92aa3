package dev.rollstream.sim.disorder;

import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.sim.agones.SimSet;
import dev.rollstream.sim.agones.SimStage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Holds each write that orders servers to the surge, and what may pass the surge to the spare servers. */
final class SurgeReferee {
    private record Growth(long at, int servers) {}

    private record Replaced(long at, SimRollout rollout) {}

    private final Surroundings world;
    private final Truth truth;
    private final Rulings rulings;
    private final KeptReferee kept;
    private final List<Growth> exemptGrowth = new ArrayList<>();
    private final List<Replaced> pastVersions = new ArrayList<>();

    SurgeReferee(Surroundings world, Truth truth, Rulings rulings, KeptReferee kept) {
        this.kept = kept;
        this.rulings = rulings;
        this.world = world;
        this.truth = truth;
        world.rollout().listen(change -> {
            if (change.before() != null) {
                pastVersions.add(new Replaced(world.now(), change.before()));
            }
        });
    }

    /** A command has ordered more servers of this set. It is judged by the spec that it was decided for. */
    void check(Kafka.Order order, long cacheAsOf, SimSet set, int more) {
        Manifest spec = rulings.editOf(order.command()).orElseThrow().spec();
        // After a rollback the target is not the spec's. In the transaction of one, a command may be for either.
        List<String> targets = rulings.behind(order.command()).stream()
                .map(FleetStatus::getTargetRevision)
                .toList();
        String revision = set.template().revision();
        long since = order.viewAsOf();
        if (targets.stream().anyMatch(target -> !target.equals(revision)) && holdsOnlyTheSpare(since, spec, set)) {
            exemptGrowth.add(new Growth(world.now(), more));
            return;
        }
        if (!targets.contains(revision)) {
            throw new Violation(
                    Violation.Invariant.SURGE_KEPT,
                    order.command().getId() + " asked for " + truth.idleWantedOf(set)
                            + " idle servers of an old revision, more than are spare");
        }
        int outgoing = truth.outgoingSince(since, revision);
        int ceiling = most(truth.upperLimitsSince(since, spec), limits -> limits.ceiling(outgoing))
                + truth.looseAndNeverReady(since)
                + kept.onTop(order, spec);
        int restoring = exemptGrowth.stream()
                .filter(growth -> growth.at >= since)
                .mapToInt(Growth::servers)
                .sum();
        // Growth that only calls off a scale-down starts no server, unless neither watch has shown that it is done.
        int unseen = Math.min(more, truth.shedSince(Math.max(since, cacheAsOf), set.uid()));
        if (more > unseen
                && truth.liveOrOrdered() > ceiling + restoring + unseen + truth.startedByClosedSetsSince(since)) {
            throw new Violation(
                    Violation.Invariant.SURGE_KEPT,
                    order.command().getId() + " made it " + truth.liveOrOrdered() + " servers; the most is " + ceiling
                            + ", and " + restoring + " are restoring the buffer");
        }
    }

    /** A kept buffer has grown, which may pass the surge. */
    void exempt(int more) {
        exemptGrowth.add(new Growth(world.now(), more));
    }

    /** The lifeline has grown this set. With the Ready servers outside it, it may hold what is spare and no more. */
    void checkLifeline(long cacheAsOf, SimSet set, int more) {
        exemptGrowth.add(new Growth(world.now(), more));
        int spare = world.rollout()
                .get()
                .map(rollout -> spareOf(rollout, cacheAsOf))
                .orElse(0);
        for (int i = pastVersions.size() - 1; i >= 0 && pastVersions.get(i).at >= cacheAsOf; i--) {
            spare = Math.max(spare, spareOf(pastVersions.get(i).rollout, cacheAsOf));
        }
        int idle = truth.idleWantedOf(set) + truth.safeReady() - truth.safeReadyOf(set) - readyOfOtherProtocols(set);
        int unseen = truth.endedSince(cacheAsOf)
                + Truth.count(truth.stays().begun(cacheAsOf), stay -> stay.stage() == SimStage.READY);
        if (idle - unseen > spare) {
            throw new Violation(
                    Violation.Invariant.LIFELINE_BOUNDED,
                    "it scaled " + set.name() + " to " + set.replicas() + ", which makes " + idle
                            + " idle servers, and " + spare + " are spare");
        }
    }

    /** Only an open set shows the lifeline a protocol, so beside one of another it cannot count on any other revision. */
    private int readyOfOtherProtocols(SimSet set) {
        String own = Manifest.protocolOf(set.template().revision());
        boolean mixed = world.sets().stream()
                .anyMatch(other -> !other.closing()
                        && !Manifest.protocolOf(other.template().revision()).equals(own));
        return world.census().revisions().stream()
                .filter(revision -> !revision.equals(set.template().revision()))
                .filter(revision -> mixed || !Manifest.protocolOf(revision).equals(own) || kept.hasBeenListed(revision))
                .mapToInt(truth::safeReadyOf)
                .sum();
    }

    /** An autoscaled fleet's spare servers do not shrink below what its status last said. */
    private int spareOf(SimRollout rollout, long since) {
        if (rollout.deleting() || !rollout.spec().usable() || rollout.status() == null) {
            return 0;
        }
        int published = rollout.spec().autoscaler() == null
                ? 0
                : rollout.status().getFleet().getSpare();
        return Math.max(published, most(truth.actuatorsLimitsSince(since, rollout.spec()), Limits::spare));
    }

    /** The stable set may pass the surge, but only to hold the spare servers. */
    private boolean holdsOnlyTheSpare(long since, Manifest spec, SimSet set) {
        int spare = most(truth.upperLimitsSince(since, spec), Limits::spare);
        int forDrains = Math.min(truth.displacedReady(), truth.limits(spec).surge());
        return truth.idleWantedOf(set) <= spare + forDrains + truth.endedSince(since);
    }

    static int most(List<Limits> limits, ToIntFunction<Limits> figure) {
        return limits.stream().mapToInt(figure).max().orElseThrow();
    }
}
