package dev.rollstream.actuator.fleet;

import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.NoticeTerms;
import dev.rollstream.schemas.avro.OpenSet;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.SetAccepting;
import dev.rollstream.schemas.avro.SetRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Carries out a {@link RollbackOrder} without the orchestrator, through the checks that its commands pass.
 *
 * <p>It knows no boot times and keeps no budget, so it takes the simplest safe way. The revision that is gone back to
 * starts the whole buffer at once, the other sets are closed, and their Ready servers go only as new ones make them
 * surplus. {@link OvertakenCommands} refuses whatever was decided before the order, so nothing works against it.
 */
final class LifelineRollback {
    private final FleetClient fleet;
    private final CachedRollout rollout;
    private final RollbackOrder order;
    private final CachedCensus census;
    private final int spare;
    private final int fewest;
    private final long ready;
    private final Instant now;

    LifelineRollback(FleetClient fleet, CachedRollout rollout, RollbackOrder order, int spare, Instant now) {
        this.now = now;
        this.fleet = fleet;
        this.rollout = rollout;
        this.order = order;
        this.census = fleet.cache().census();
        this.spare = Math.max(0, spare);
        // A revision that must first show a Ready server needs one even when all that the fleet wants are held.
        this.fewest = !order.toStable() && census.held() + spare > 0 ? 1 : 0;
        this.ready =
                census.of(order.to()).filter(LifelineRollback::takesPlayers).count();
    }

    /** Whether the other revisions may go. The stable one is trusted, and any other must first have a Ready server. */
    boolean takesOver() {
        return set().isPresent() && (order.toStable() || ready > 0);
    }

    /** Takes the first step that is left. Empty if the fleet is back, or must wait for servers to boot. */
    Optional<ApplyResult> step(boolean mayRemove, Set<String> otherProtocols) {
        List<Supplier<ApplyResult>> steps = new ArrayList<>();
        steps.add(this::provide);
        if (takesOver()) {
            steps.add(() -> admit(order.to(), true));
            if (mayRemove) {
                addRemovals(steps, census.only(revision -> !otherProtocols.contains(revision)));
            }
        }
        for (Supplier<ApplyResult> step : steps) {
            ApplyResult result = step.get();
            if (result.outcome() != Outcome.UNCHANGED) {
                return Optional.of(result);
            }
        }
        return Optional.empty();
    }

    private ApplyResult provide() {
        int idle = Math.max(
                0,
                spare
                        - (int) census.loose(order.to())
                                .filter(LifelineRollback::takesPlayers)
                                .count());
        CachedSet set = set().orElse(null);
        if (set == null) {
            return new SetOpener(fleet, rollout).open(new OpenSet(order.to(), Math.max(fewest, idle), null, false));
        }
        int replicas = Math.max(fewest, idle > 0 ? census.held(set) + idle : 0);
        return replicas > set.replicas()
                ? new LifelineScaleUp(set, replicas, spare).apply(fleet)
                : ApplyResult.unchanged("set " + set.name() + " is large enough");
    }

    private void addRemovals(List<Supplier<ApplyResult>> steps, CachedCensus replaced) {
        replaced.openSets().stream()
                .filter(set -> !set.state().getRevision().equals(order.to()))
                .forEach(set -> steps.add(() -> new SetChanger(fleet).close(new SetRef(set.name(), set.uid()))));
        List<String> others = replaced.all()
                .map(server -> server.state().getRevision())
                .filter(revision -> !revision.equals(order.to()))
                .distinct()
                .toList();
        for (String revision : others) {
            steps.add(() -> retire(revision, RetireGroup.BOOTING));
            // Until then its held servers may be all that has room for players. Shared ones may be even after that, and
            // only the orchestrator can start servers in their place.
            if (ready >= Math.max(1, spare) && replaced.of(revision).noneMatch(LifelineRollback::isShared)) {
                steps.add(() -> admit(revision, false));
            }
            if (replaced.sharingAFloorWith(revision, rollout.state()).readyForPlayers() > spare
                    && replaced.loose(revision).anyMatch(server -> server.phase() == ServerPhase.READY)) {
                steps.add(() -> retire(revision, RetireGroup.READY));
            }
        }
    }

    private ApplyResult retire(String revision, RetireGroup group) {
        return new LooseServers(fleet).retire(new RetireServers(revision, group, 0, spare, 0, 0, null), now);
    }

    private ApplyResult admit(String revision, boolean accepting) {
        return admit(fleet, rollout.state(), revision, accepting, now);
    }

    static ApplyResult admit(
            FleetClient fleet, FleetRolloutState spec, String revision, boolean accepting, Instant now) {
        var notice = new NoticeTerms(
                revision.equals(spec.getRevision()) ? ClosingReason.Rollback : ClosingReason.Release,
                spec.getRules().getNoticeSeconds());
        return new AcceptingLabeler(fleet)
                .set(new SetAccepting(revision, accepting, null, accepting ? null : notice, false), now);
    }

    private Optional<CachedSet> set() {
        return census.openSets().stream()
                .filter(set -> set.state().getRevision().equals(order.to()))
                .min(Comparator.comparing(CachedSet::name));
    }

    private static boolean takesPlayers(CachedServer server) {
        return server.phase() == ServerPhase.READY && !server.isClosedToPlayers();
    }

    private static boolean isShared(CachedServer server) {
        return !server.state().getSlots().isEmpty();
    }
}
