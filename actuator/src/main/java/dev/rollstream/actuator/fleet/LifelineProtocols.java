package dev.rollstream.actuator.fleet;

import dev.rollstream.kubernetes.KeptRevisions;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.KeptStatus;
import dev.rollstream.schemas.avro.OldClientRules;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tends, without the orchestrator, the revisions whose clients cannot play on the one that serves.
 *
 * <p>A kept revision is refilled to its last buffer, and closed by an order or after maxSeconds. It is never closed for
 * being idle, since nothing here knows when its last player came. Any other open set of another protocol is a target at
 * a step, or one that has just been aborted. Its need is not known, so it gets the spare servers once it has shown one.
 *
 * @param serving null when the fleet has no open set but kept ones
 */
record LifelineProtocols(
        FleetRolloutState spec,
        CachedStatus status,
        CachedCensus census,
        @Nullable String serving) {

    /** The revisions whose servers are no part of the serving one's buffer. */
    Set<String> revisions() {
        return Stream.concat(
                        KeptRevisions.of(spec).stream().map(KeptStatus::getRevision),
                        census.openSets().stream()
                                .map(set -> set.state().getRevision())
                                .filter(this::hasAnotherProtocol))
                .filter(revision -> !revision.equals(serving))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The first growth that one of them needs. */
    Optional<LifelineScaleUp> scaleUp(boolean silent, Instant now) {
        Set<String> revisions = revisions();
        return census.openSets().stream()
                .filter(set -> revisions.contains(set.state().getRevision()))
                .sorted(Comparator.comparing(CachedSet::name))
                .flatMap(set -> scaleUp(set, silent, now).stream())
                .findFirst();
    }

    /** Takes the first step that is left in closing those that are due. */
    Optional<ApplyResult> close(FleetClient fleet, Instant now) {
        return KeptRevisions.of(spec).stream()
                .filter(kept -> !kept.getRevision().equals(serving) && isDueToClose(kept, now))
                .flatMap(kept -> closingSteps(fleet, kept.getRevision(), now))
                .map(Supplier::get)
                .filter(result -> result.outcome() != Outcome.UNCHANGED)
                .findFirst();
    }

    private Optional<LifelineScaleUp> scaleUp(CachedSet set, boolean silent, Instant now) {
        String revision = set.state().getRevision();
        CachedCensus own = census.only(revision::equals);
        int idle = KeptRevisions.find(spec, revision)
                .map(kept -> isDueToClose(kept, now) ? 0 : kept.getBuffer())
                .orElseGet(() -> silent ? idleOfATarget(revision, own, now) : 0);
        long wanted = (long) own.held(set) + idle - own.safeReadyOutside(set);
        long fits = set.replicas() + LifelineScaleUp.roomToGrow(spec, census, now);
        return Optional.of(new LifelineScaleUp(set, (int) Math.min(wanted, fits), idle))
                .filter(scaleUp -> idle > 0 && scaleUp.grows());
    }

    private int idleOfATarget(String revision, CachedCensus own, Instant now) {
        int underCap = release()
                .filter(release -> release.getRollback() == null
                        && release.getStep() < release.getSteps().size())
                .map(release -> release.getSteps().get(release.getStep()).getMaxAllocated())
                .map(cap -> cap - own.held())
                .orElse(Integer.MAX_VALUE);
        int spare = LifelineScaleUp.idleWanted(spec, status, census, Set.of(), revision, now);
        return own.held() + own.safeReady() == 0 ? 0 : Math.min(spare, underCap);
    }

    private boolean isDueToClose(KeptStatus kept, Instant now) {
        boolean rejected = release().map(ReleaseStatus::getRollback).isPresent();
        if (kept.getRevision().equals(spec.getRevision()) && !rejected) {
            // Its template has been applied again since the status.
            return false;
        }
        int maxSeconds = Objects.requireNonNull(spec.getRules().getOldClients()).getMaxSeconds();
        return kept.getClosedBecause() != null
                || !now.isBefore(kept.getKeptAt().plusSeconds(maxSeconds))
                || KeptRevisions.unansweredClose(spec)
                        .filter(order -> order.getProtocols().contains(kept.getProtocol()))
                        .isPresent();
    }

    private Stream<Supplier<ApplyResult>> closingSteps(FleetClient fleet, String revision, Instant now) {
        CachedCensus own = census.only(revision::equals);
        List<Supplier<ApplyResult>> steps = new ArrayList<>();
        own.openSets().forEach(set -> steps.add(() -> new SetChanger(fleet).close(new SetRef(set.name(), set.uid()))));
        if (own.loose().anyMatch(server -> server.isReady() || server.isBooting())) {
            for (RetireGroup group : List.of(RetireGroup.READY, RetireGroup.BOOTING)) {
                steps.add(() ->
                        new LooseServers(fleet).retire(new RetireServers(revision, group, 0, 0, 0, 0, null), now));
            }
        }
        if (own.all().anyMatch(server -> server.isHeld() && server.state().getAccepting())) {
            steps.add(() -> LifelineRollback.admit(fleet, spec, revision, false, now));
        }
        return steps.stream();
    }

    private boolean hasAnotherProtocol(String revision) {
        return !protocolOf(revision).isEmpty()
                && serving != null
                && !protocolOf(revision).equals(protocolOf(serving));
    }

    private String protocolOf(String revision) {
        OldClientRules rules = spec.getRules().getOldClients();
        return rules == null
                ? ""
                : census.openSets().stream()
                        .filter(set -> set.state().getRevision().equals(revision))
                        .map(set -> set.state().getLabels().getOrDefault(rules.getLabel(), ""))
                        .findFirst()
                        .orElse("");
    }

    private Optional<ReleaseStatus> release() {
        return Optional.ofNullable(spec.getRecorded()).map(RecordedStatus::getRelease);
    }
}
