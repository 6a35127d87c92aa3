package dev.rollstream.orchestrator.engine;

import dev.rollstream.core.fleet.view.FleetSpec;
import dev.rollstream.core.node.run.NodeSpec;
import dev.rollstream.core.rollout.Resource;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Announced;
import dev.rollstream.schemas.avro.Announcement;
import dev.rollstream.schemas.avro.CanaryStep;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.LeaderState;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Occasion;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.ProgressSummary;
import dev.rollstream.schemas.avro.ReadyDip;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.WaveStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is news to people in a rollout's new state, and notes it on the decision's entry.
 *
 * <p>What was announced is stored in the transaction that journals it. So each piece of news is in the journal once,
 * and whoever sends it needs no memory beyond an offset. No decision depends on any of this.
 */
final class Announcer {
    /** A rollout can go in and out of Stalled with each crash, and matches can fall overdue one by one. */
    static final long REPEAT_AFTER_MILLIS = 900_000;

    private static final String PAUSE = "pause";
    private static final String LEADERS = "leaders";

    private final RolloutState state;
    private final Announced next;
    private final List<Occasion> occasions = new ArrayList<>();

    private Announcer(RolloutState state, Announced before) {
        this.state = state;
        this.next = Announced.newBuilder(before).build();
    }

    /** Returns what to remember once the entry is journaled. {@code decidedOn} is the summary before the decision. */
    static @Nullable Announced annotate(
            JournalEntry entry, @Nullable Announced before, @Nullable Resource resource, StateMachine decidedOn) {
        RolloutState state = Objects.requireNonNull(entry.getDecision()).getState();
        if (state == null || (before == null && resource == null)) {
            return before;
        }
        var announcer = new Announcer(
                state,
                before != null && (resource == null || before.getUid().equals(resource.uid()))
                        ? before
                        : recalled(Objects.requireNonNull(resource), state));
        announcer.compare(resource);
        if (!announcer.occasions.isEmpty()) {
            entry.setAnnouncement(new Announcement(
                    announcer.occasions,
                    resource == null ? Map.of() : resource.labels(),
                    resource instanceof FleetSpec spec ? spec.images() : List.of(),
                    resource instanceof FleetSpec spec && spec.rules().paused(),
                    announcer.occasions.contains(Occasion.RolledBack)
                            ? dipOf(decidedOn.fleetSummary(), state.getFleet())
                            : null));
        }
        return announcer.next;
    }

    /** What a resource's own status says is no news: it is from before an upgrade, a restore or the loss of Kafka's data. */
    private static Announced recalled(Resource resource, RolloutState state) {
        Announced known = Announced.newBuilder().setUid(resource.uid()).build();
        if (resource.statusAt() != 0 || state.getKind().equals(RolloutKey.FLEET)) {
            known.setStalled(true);
            known.setOverdue(Integer.MAX_VALUE);
        }
        if (resource instanceof NodeSpec spec && spec.recorded() != null) {
            NodeSpec.Recorded run = spec.recorded();
            known.setUnderWay(run.begun() && run.completeGeneration() == 0);
            known.setWaitsAt(spec.paused() ? PAUSE : "");
        } else if (resource instanceof FleetSpec spec
                && spec.recorded() != null
                && !spec.recorded().copied()) {
            RecordedStatus status = Objects.requireNonNull(
                    Objects.requireNonNull(Facts.toAvro(spec).getState().getFleetRollout())
                            .getRecorded());
            ReleaseStatus release = status.getRelease();
            String target = startedTarget(status.getTargetRevision(), status.getStableRevision(), release);
            known.setTarget(target);
            known.setRollbackAt(release == null ? 0 : rollbackAt(release));
            known.setUnderWay(known.getRollbackAt() == 0 && !target.equals(status.getStableRevision()));
            known.setWaitsAt(release == null ? "" : waitsAt(release, spec));
        }
        return known;
    }

    private void compare(@Nullable Resource resource) {
        FleetStatus fleet = state.getFleet();
        NodeStatus nodes = state.getNodes();
        if (!state.getDeleting()) {
            if (fleet != null && fleet.getRelease() != null && resource instanceof FleetSpec spec) {
                compareRelease(fleet, fleet.getRelease(), spec);
            } else if (nodes != null && resource instanceof NodeSpec spec) {
                compareRun(nodes, spec);
            }
        }
        if (!occasions.isEmpty()) {
            next.setStalledAt(0);
        }
        long now = state.getUpdatedAt().toEpochMilli();
        boolean stalled = state.getPhase() == Phase.Stalled;
        if (stalled && !next.getStalled() && now - next.getStalledAt() >= REPEAT_AFTER_MILLIS) {
            occasions.add(Occasion.Stalled);
            next.setStalledAt(now);
        }
        // One that came too soon is told with a later state, if it lasts.
        next.setStalled(stalled && (next.getStalled() || occasions.contains(Occasion.Stalled)));
        int overdue = fleet != null ? fleet.getOverdue() : nodes != null ? nodes.getOverdue() : next.getOverdue();
        if (overdue > next.getOverdue()) {
            if (now - next.getOverdueAt() < REPEAT_AFTER_MILLIS) {
                // They are told with a later state, if they are still overdue by then.
                return;
            }
            occasions.add(Occasion.Overdue);
            next.setOverdueAt(now);
        }
        next.setOverdue(overdue);
    }

    private void compareRelease(FleetStatus fleet, ReleaseStatus release, FleetSpec spec) {
        if (spec.problem() != null) {
            return;
        }
        String target = startedTarget(fleet.getTargetRevision(), fleet.getStableRevision(), release);
        long rollbackAt = rollbackAt(release);
        if (rollbackAt != 0) {
            tellIf(rollbackAt != next.getRollbackAt(), Occasion.RolledBack);
            next.setUnderWay(false);
        } else if (!target.equals(fleet.getTargetRevision())) {
            next.setUnderWay(false);
        } else if (!target.equals(next.getTarget())) {
            start();
        }
        next.setTarget(target);
        next.setRollbackAt(rollbackAt);
        // A return to the stable revision has that for its target from the start.
        finishIf(target.equals(fleet.getStableRevision())
                && fleet.getRevisions().stream()
                        .allMatch(row -> row.getRevision().equals(target) || row.getBooting() + row.getReady() == 0));
        String place = waitsAt(release, spec);
        waitAt(
                !place.equals(LEADERS)
                                || lacksALeader(release)
                                || next.getWaitsAt().equals(LEADERS)
                        ? place
                        : "");
    }

    private void compareRun(NodeStatus nodes, NodeSpec spec) {
        boolean complete = state.getPhase() == Phase.Complete;
        if (!next.getUnderWay() && !complete && nodes.getBegun() && nodes.getOutdated() + nodes.getDraining() > 0) {
            start();
        }
        finishIf(complete);
        waitAt(spec.paused() && !complete ? PAUSE : "");
    }

    private void start() {
        occasions.add(Occasion.Started);
        next.setUnderWay(true);
        next.setWaitsAt("");
    }

    private void finishIf(boolean finished) {
        if (finished && next.getUnderWay()) {
            occasions.add(Occasion.Stable);
            next.setUnderWay(false);
        }
    }

    private void waitAt(String place) {
        tellIf(!place.isEmpty() && !place.equals(next.getWaitsAt()), Occasion.Waiting);
        next.setWaitsAt(place);
    }

    private void tellIf(boolean news, Occasion occasion) {
        if (news) {
            occasions.add(occasion);
        }
    }

    /** Not by the phase, which is also Paused while a step waits for time or for matches. */
    private static String waitsAt(ReleaseStatus release, FleetSpec spec) {
        if (release.getRollback() != null) {
            return "";
        } else if (release.getPausedBy() != null || spec.rules().paused()) {
            return PAUSE;
        } else if (release.getWave() != null && release.getWave().getWaiting()) {
            return LEADERS;
        } else if (release.getStepReachedAt() == null
                || release.getStep() >= release.getSteps().size()) {
            return "";
        }
        CanaryStep step = release.getSteps().get(release.getStep());
        return step.getPauseSeconds() == null && step.getMinMatches() == null ? "step " + release.getStep() : "";
    }

    /** Whatever else holds a follower ends by itself, or is its leader's news. */
    private static boolean lacksALeader(ReleaseStatus release) {
        WaveStatus wave = release.getWave();
        return wave != null && wave.getLeaders().stream().anyMatch(leader -> leader.getState() == LeaderState.Missing);
    }

    /** A release that waits for its leaders has not started. */
    private static String startedTarget(String target, @Nullable String stable, @Nullable ReleaseStatus release) {
        WaveStatus wave = release == null ? null : release.getWave();
        return wave != null && wave.getWaiting() && stable != null ? stable : target;
    }

    private static long rollbackAt(ReleaseStatus release) {
        return release.getRollback() == null ? 0 : release.getRollback().getAt().toEpochMilli();
    }

    private static @Nullable ReadyDip dipOf(@Nullable FleetSummary summary, @Nullable FleetStatus rollingBack) {
        ProgressSummary progress = summary == null ? null : summary.getProgress();
        if (progress == null || rollingBack == null) {
            return null;
        }
        return new ReadyDip(
                progress.getReadyAtStart(),
                progress.getTarget().equals(progress.getStable())
                        ? progress.getLowestReady()
                        : rollingBack.getLowestReady());
    }
}
