package dev.rollstream.sim.disorder;

import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.FleetCommandKind;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.orchestrator.replay.Replay;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.RetireGroup;
import dev.rollstream.schemas.avro.RetireServers;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.sim.agones.SimNode;
import dev.rollstream.sim.agones.SimServer;
import dev.rollstream.sim.agones.SimSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the invariants that must hold after every step, and notes all that the product sends out. */
final class Referee {
    private static final Set<FleetCommandKind> SIZING = Set.of(
            FleetCommandKind.OPEN_SET,
            FleetCommandKind.SCALE_SET,
            FleetCommandKind.CONFIGURE_SET,
            FleetCommandKind.CLOSE_SET,
            FleetCommandKind.SET_ACCEPTING,
            FleetCommandKind.SET_NOTICES);

    private final Surroundings world;
    private final Truth truth;
    private final Rulings rulings;
    private final KeptReferee kept;
    private final FloorReferee floor;
    private final SurgeReferee surge;
    private final LifelineReferee lifeline;
    private final ShareReferee shares;
    private final FetchReferee fetches;
    private final List<Consumer<RolloutState>> listeners = new ArrayList<>();
    private final List<BiConsumer<RolloutState, Horizon.Sight>> sightedListeners = new ArrayList<>();
    private final List<Consumer<JournalEntry>> entryListeners = new ArrayList<>();
    private final ReleaseReferee releases;
    private final List<Command> commands = new ArrayList<>();
    private final List<RolloutState> states = new ArrayList<>();
    private final List<String> lifelineReports = new ArrayList<>();
    private final Set<String> mayBeStable = new HashSet<>();
    private final Replay replay = new Replay(new Replay.Notes() {
        @Override
        public void gap(Replay.Gap gap) {
            throw new Violation(Violation.Invariant.REPLAYS, gap.toString());
        }

        @Override
        public void notCompared(Replay.ForeignDecision decision) {
            throw new Violation(Violation.Invariant.REPLAYS, decision.toString());
        }
    });
    private long outputs;
    private int killed;
    private boolean replays = true;

    Referee(Surroundings world, Horizon horizon, Monitoring monitoring) {
        this.world = world;
        truth = new Truth(world, horizon);
        rulings = new Rulings(world, truth);
        kept = new KeptReferee(world, truth, rulings);
        floor = new FloorReferee(world, truth, rulings, kept);
        surge = new SurgeReferee(world, truth, rulings, kept);
        lifeline = new LifelineReferee(world, truth);
        fetches = new FetchReferee(world);
        releases = new ReleaseReferee(world, truth, rulings, monitoring);
        shares = new ShareReferee(horizon, truth, rulings, releases::hasPassedOrBeenPromoted);
        world.cluster().servers().listen(change -> {
            SimServer before = change.before();
            if (before != null && before.stage().held() && isNewlyKilled(change.latest())) {
                throw new Violation(
                        Violation.Invariant.NO_MATCH_KILLED, before.name() + " was removed while " + before.stage());
            }
        });
    }

    Map<FloorReferee.Check, Long> floorChecks() {
        return floor.checks();
    }

    KeptReferee kept() {
        return kept;
    }

    FetchReferee fetches() {
        return fetches;
    }

    /** For a long measurement, since a replay makes every decision a second time. */
    void skipReplay() {
        replays = false;
    }

    Rulings rulings() {
        return rulings;
    }

    void onState(Consumer<RolloutState> listener) {
        listeners.add(listener);
    }

    /** The listener is also given what the orchestrator had truly heard. */
    void onSightedState(BiConsumer<RolloutState, Horizon.Sight> listener) {
        sightedListeners.add(listener);
    }

    void onEntry(Consumer<JournalEntry> listener) {
        entryListeners.add(listener);
    }

    Truth truth() {
        return truth;
    }

    List<Command> commands() {
        return commands;
    }

    /** What the journal says that the lifeline did. */
    List<String> lifelineReports() {
        return lifelineReports;
    }

    List<RolloutState> states() {
        return states;
    }

    /** How many commands, states, journal entries and writes there have been. */
    long outputs() {
        return outputs;
    }

    void journaled(RolloutKey key, JournalEntry entry) {
        outputs++;
        if (entry.getResult() != null && entry.getResult().getCommandId().startsWith("lifeline-")) {
            lifelineReports.add(entry.getResult().getDetail());
        }
        entryListeners.forEach(listener -> listener.accept(entry));
        if (replays) {
            replay.accept(key, entry).ifPresent(difference -> {
                throw new Violation(Violation.Invariant.REPLAYS, difference.toString());
            });
        }
    }

    void issued(Command command) {
        outputs++;
        commands.add(command);
        rulings.issued(command);
        CommandAction action = command.getAction();
        if (action.getWriteStatus() == null) {
            world.trace()
                    .note(() -> command.getId() + " "
                            + FleetCommandKind.of(action).label() + " " + terms(action) + ": " + command.getReason());
        }
        checkUsable(command);
        if (action.getOpenSet() != null) {
            checkCounts(action, action.getOpenSet().getReplicas());
        } else if (action.getScaleSet() != null) {
            checkCounts(
                    action,
                    action.getScaleSet().getReplicas(),
                    action.getScaleSet().getMustLeaveReady());
        } else if (action.getRetireServers() != null) {
            checkCounts(
                    action,
                    action.getRetireServers().getKeep(),
                    action.getRetireServers().getMustLeaveReady());
        }
    }

    /** Null is a tombstone. */
    void published(RolloutState state, Horizon.Sight sight) {
        outputs++;
        world.trace().note(() -> state == null ? "tombstone" : state.getPhase() + ": " + state.getMessage());
        // A rollout that cannot be decided for has no figures to judge.
        if (state != null && state.getFleet() != null) {
            states.add(state);
            rulings.published(state, sight);
            kept.published(state);
            shares.published(state);
            fetches.published(state);
            releases.published(state, sight);
            listeners.forEach(listener -> listener.accept(state));
            sightedListeners.forEach(listener -> listener.accept(state, sight));
            FleetStatus fleet = state.getFleet();
            checkStable(fleet);
            checkCounts(
                    fleet,
                    fleet.getDesired(),
                    fleet.getSpare(),
                    fleet.getSurge(),
                    fleet.getFloor(),
                    fleet.getLowestReady(),
                    fleet.getReadyAtStart(),
                    fleet.getRoomAtStart());
            for (RevisionStatus row : fleet.getRevisions()) {
                checkCounts(
                        row, row.getBooting(), row.getReady(), row.getReserved(), row.getAllocated(), row.getLeaving());
            }
        }
    }

    /** Makes a write, and judges what it did. {@code order} is null for the lifeline. */
    <T> WriteResult<T> watching(Kafka.Order order, long cacheAsOf, Supplier<WriteResult<T>> write) {
        outputs++;
        int ready = truth.safeReady();
        int held = world.census().held();
        int servers = truth.liveOrOrdered();
        Map<String, Integer> byRevision = kept.ready();
        WriteResult<T> answer = write.get();
        if (world.census().held() < held) {
            throw new Violation(Violation.Invariant.NO_MATCH_KILLED, "a write removed a held server");
        }
        boolean costsTheFloor = truth.safeReady() < ready && !kept.judgesRemoval(order, cacheAsOf, byRevision);
        if (costsTheFloor && order == null) {
            lifeline.checkRemoval(cacheAsOf);
        } else if (costsTheFloor) {
            floor.check(order, cacheAsOf, ready - truth.safeReady());
        }
        int more = truth.liveOrOrdered() - servers;
        if (answer instanceof WriteResult.Done<T> done && done.object() instanceof CachedSet set && more > 0) {
            SimSet grown = world.cluster().sets().get(set.name());
            if (kept.judgesGrowth(order, cacheAsOf, grown)) {
                surge.exempt(more);
            } else if (order == null && lifeline.mayBeRollingBack(cacheAsOf)) {
                lifeline.checkGrowth(cacheAsOf, grown);
            } else if (order == null) {
                surge.checkLifeline(cacheAsOf, grown, more);
            } else {
                surge.check(order, cacheAsOf, grown, more);
                shares.check(order, grown);
            }
        }
        return answer;
    }

    private void checkUsable(Command command) {
        FleetCommandKind action = FleetCommandKind.of(command.getAction());
        RetireServers retirement = command.getAction().getRetireServers();
        if ((SIZING.contains(action) || (retirement != null && retirement.getGroup() != RetireGroup.FAILED))
                && rulings.editOf(command)
                        .filter(rollout ->
                                !rollout.deleting() && !rollout.spec().usable())
                        .isPresent()) {
            throw new Violation(Violation.Invariant.UNUSABLE_SPEC_IGNORED, action.label() + " was ordered for it");
        }
    }

    /** Only a fleet of no servers may take on trust a revision that has never had one Ready. */
    private void checkStable(FleetStatus fleet) {
        String stable = fleet.getStableRevision();
        if (fleet.getDesired() == 0 && fleet.getTargetRevision().equals(stable)) {
            mayBeStable.add(stable);
        }
        if (stable != null
                && mayBeStable.add(stable)
                && !truth.bootTimes().hasEverBeenReady(stable)
                && !truth.hasReservedUnseen(stable)) {
            throw new Violation(Violation.Invariant.STABLE_HAS_SERVED, stable + " has never had a Ready server");
        }
    }

    /** A match that goes down with its machine is for the {@link NodeReferee} to judge. */
    private boolean isNewlyKilled(SimServer server) {
        int before = killed;
        killed = world.score().killedMatches();
        SimNode node = world.cluster().nodes().get(server.node());
        return killed > before && node != null && node.ready();
    }

    private static void checkCounts(Object holder, int... counts) {
        for (int count : counts) {
            if (count < 0) {
                throw new Violation(Violation.Invariant.NO_NEGATIVE_COUNT, holder.toString());
            }
        }
    }

    private static String terms(CommandAction action) {
        return Stream.of(
                        action.getOpenSet(),
                        action.getScaleSet(),
                        action.getCloseSet(),
                        action.getRetireServers(),
                        action.getMarkOverflow(),
                        action.getFetchImages(),
                        action.getDeleteFetchPods(),
                        action.getSetAccepting(),
                        action.getSetNotices())
                .filter(Objects::nonNull)
                .map(terms -> terms.toString().replace("\"", ""))
                .collect(Collectors.joining());
    }
}
