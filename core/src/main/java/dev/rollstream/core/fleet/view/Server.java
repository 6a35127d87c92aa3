package dev.rollstream.core.fleet.view;

import dev.rollstream.core.autoscale.Slots;
import dev.rollstream.core.rollout.ClosingNotice;
import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.OverdueMatches;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A GameServer.
 *
 * @param setUid its owner, or null for an orphan
 * @param displaced whether its node is draining
 * @param refused whether it has failed without ever having a node
 * @param accepting false when it is labelled as closed to players
 * @param slots its Counters and Lists
 * @param neverReady whether it has reserved itself while it booted
 * @param matchOver whether it has had a match, and is not in one now
 * @param since when it began to boot or, once it is up, when it came up
 * @param lastAllocatedAt when Agones last allocated it, if it is closed to players and that is known, or else 0
 */
public record Server(
        String revision,
        ServerStage stage,
        @Nullable String setUid,
        boolean overflowMarked,
        boolean displaced,
        boolean refused,
        boolean accepting,
        @Nullable ClosingNotice notice,
        Map<String, Slots> slots,
        boolean neverReady,
        boolean matchOver,
        long since,
        long lastAllocatedAt)
        implements Fact {
    /** A longer wait for a node was a wait for room, which says nothing about how long the game takes to boot. */
    private static final long ORDINARY_PLACEMENT_MILLIS = 10_000;

    /** One with no notice, no Counters or Lists, and no past. */
    public Server(
            String revision,
            ServerStage stage,
            @Nullable String setUid,
            boolean overflowMarked,
            boolean displaced,
            boolean refused,
            boolean accepting,
            long since) {
        this(
                revision,
                stage,
                setUid,
                overflowMarked,
                displaced,
                refused,
                accepting,
                null,
                Map.of(),
                false,
                false,
                since,
                0);
    }

    @Override
    public Server following(Fact before) {
        if (!(before instanceof Server previous)) {
            return this;
        }
        // A server that is used again passes through RequestReady. That is no boot, and its match was no boot time.
        ServerStage next = stage == ServerStage.BOOTING && previous.stage.isUp() ? previous.stage : stage;
        boolean unready =
                next == ServerStage.RESERVED && (previous.neverReady || (neverReady && previous.stage.isUnready()));
        boolean cameUp = next.isUp() && !unready && (!previous.stage.isUp() || previous.neverReady);
        boolean foundRoom = next == ServerStage.BOOTING
                && previous.stage == ServerStage.STARTING
                && since - previous.since > ORDINARY_PLACEMENT_MILLIS;
        return new Server(
                revision,
                next,
                setUid,
                overflowMarked,
                displaced,
                refused,
                accepting,
                notice,
                slots,
                unready,
                isMatchOver(previous, next),
                cameUp || foundRoom ? since : previous.since,
                lastAllocatedAt);
    }

    /** Null unless the object is a held server that has a close-by. */
    public static OverdueMatches.@Nullable Match datedMatch(String name, @Nullable Fact object) {
        ClosingNotice notice = object instanceof Server server && server.stage.isHeld() ? server.notice : null;
        return notice == null || notice.closeBy() == 0
                ? null
                : new OverdueMatches.Match(name, notice.reason(), notice.closeBy());
    }

    /** A drain tells a held server in the write that marks it, and leaves its closing to the FleetRollout. */
    boolean isDisplacedAndOpen() {
        return stage.isHeld() && displaced && notice != null && accepting;
    }

    boolean isLive() {
        return stage.isUnready() || stage.isUp();
    }

    boolean isBooting() {
        return stage.isUnready() || neverReady;
    }

    /** Reserved is no proof: a game can reserve itself at any point of its boot. */
    boolean cameUpAfter(Server before) {
        return before.isBooting() && (stage == ServerStage.READY || stage == ServerStage.ALLOCATED);
    }

    /** Players who join a shared server leave it in its stage, and show only in its Counters and Lists. */
    boolean wasAllocatedAfter(Server before) {
        return stage.isHeld()
                && !neverReady
                && (!before.stage.isHeld()
                        || slots.entrySet().stream()
                                .anyMatch(own -> own.getValue().count()
                                        > before.slots
                                                .getOrDefault(own.getKey(), Slots.NONE)
                                                .count()));
    }

    /** A Counter can be a mere tally, so it is gone by only where no allocator has left its stamp. */
    boolean wasJoinedWhileClosed(Server before) {
        return !before.accepting
                && !accepting
                && before.stage.isHeld()
                && stage.isHeld()
                && (lastAllocatedAt == 0
                        ? wasAllocatedAfter(before)
                        : before.lastAllocatedAt != 0 && lastAllocatedAt > before.lastAllocatedAt);
    }

    ServerEnd.Use use() {
        if (isBooting()) {
            return ServerEnd.Use.BOOTING;
        } else if (matchOver || stage == ServerStage.RESERVED) {
            return ServerEnd.Use.USED;
        }
        return stage == ServerStage.ALLOCATED ? ServerEnd.Use.IN_A_MATCH : ServerEnd.Use.READY;
    }

    /** A high-density server can stay Allocated for good. Its match is over whenever it has emptied. */
    private boolean isMatchOver(Server previous, ServerStage next) {
        boolean wasAllocated = previous.stage == ServerStage.ALLOCATED;
        return next == ServerStage.ALLOCATED
                ? wasAllocated && isEmpty() && (previous.matchOver || !previous.isEmpty())
                : wasAllocated || previous.matchOver;
    }

    private boolean isEmpty() {
        return slots.values().stream().allMatch(own -> own.count() == 0);
    }

    @Override
    public FactKind kind() {
        return FactKind.SERVER;
    }
}
