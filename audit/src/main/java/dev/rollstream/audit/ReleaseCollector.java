package dev.rollstream.audit;

import dev.rollstream.schemas.avro.DeathCounts;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.FleetSummary;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.ReleaseStatus;
import dev.rollstream.schemas.avro.RollbackStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.WaveStatus;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers, from the published states, the releases that were the target at some time in a window. */
final class ReleaseCollector {
    static final int MOST_KEPT = 1_000;

    private final Window window;
    private final Deque<AuditedRelease> ended = new ArrayDeque<>();
    private @Nullable AuditedRelease current;
    private boolean awaitedLeaders;
    private @Nullable DeathCounts deaths;
    private long leftOut;

    ReleaseCollector(Window window) {
        this.window = window;
    }

    void accept(JournalEntry entry) {
        if (entry.getAt().isAfter(window.until())) {
            return;
        }
        DecisionRecord decision = entry.getDecision();
        FleetSummary checkpoint = entry.getCheckpoint();
        RolloutState state =
                decision != null ? decision.getState() : checkpoint != null ? checkpoint.getPublished() : null;
        FleetStatus fleet = state == null ? null : state.getFleet();
        if (fleet != null) {
            deaths = fleet.getDeaths();
        }
        if ((decision != null && decision.getTombstone()) || (state != null && state.getDeleting())) {
            end(entry.getAt());
        } else if (state != null && fleet != null && fleet.getStartedAt().isAfter(Instant.EPOCH)) {
            if (current != null && current.isOf(fleet)) {
                current = current.seeing(state, fleet);
            } else if (current != null && awaitedLeaders && current.revision().equals(fleet.getTargetRevision())) {
                // A follower starts its release again when its leaders let it go.
                current = AuditedRelease.first(state, fleet);
            } else {
                if (current != null) {
                    current =
                            rollbackOf(current, fleet).map(current::rolledBack).orElse(current);
                }
                end(fleet.getStartedAt());
                current = AuditedRelease.first(state, fleet);
            }
            if (RevisionEnds.endedARelease(fleet)) {
                shareTheLowest(fleet);
            }
            awaitedLeaders = Optional.ofNullable(fleet.getRelease())
                    .map(ReleaseStatus::getWave)
                    .filter(WaveStatus::getWaiting)
                    .isPresent();
        }
    }

    List<AuditedRelease> latest() {
        return Stream.concat(ended.stream(), Optional.ofNullable(current).stream())
                .toList();
    }

    /** As they stood at the end of the window. Null unless a server died within it. */
    @Nullable
    DeathCounts deaths() {
        return deaths != null && deaths.getCauses().stream().anyMatch(group -> window.contains(group.getLastAt()))
                ? deaths
                : null;
    }

    long leftOut() {
        return leftOut;
    }

    private static Optional<RollbackStatus> rollbackOf(AuditedRelease release, FleetStatus fleet) {
        return Optional.ofNullable(fleet.getRelease())
                .map(ReleaseStatus::getRollback)
                .filter(rollback -> rollback.getRejectedRevision().equals(release.revision()));
    }

    /** A bad release's servers can go on failing after its rollback has begun. */
    private void shareTheLowest(FleetStatus rollingBack) {
        AuditedRelease last = ended.peekLast();
        if (last != null
                && last.phase() == Phase.RolledBack
                && rollingBack.getStartedAt().equals(last.endedAt())) {
            ended.add(ended.removeLast().withLowestReady(Math.min(last.lowestReady(), rollingBack.getLowestReady())));
        }
    }

    private void end(Instant at) {
        if (current != null && !at.isBefore(window.since())) {
            ended.add(current.endingAt(at));
        }
        if (ended.size() >= MOST_KEPT) {
            ended.remove();
            leftOut++;
        }
        current = null;
    }
}
