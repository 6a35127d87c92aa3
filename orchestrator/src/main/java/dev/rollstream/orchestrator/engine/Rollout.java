package dev.rollstream.orchestrator.engine;

import dev.rollstream.orchestrator.fleet.Decider;
import dev.rollstream.orchestrator.fleet.Input;
import dev.rollstream.orchestrator.ledger.Ledger;
import dev.rollstream.orchestrator.ledger.Shelf;
import dev.rollstream.orchestrator.ledger.Sighting;
import dev.rollstream.orchestrator.ledger.Sync;
import dev.rollstream.orchestrator.view.Kind;
import dev.rollstream.orchestrator.view.Timeline;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.orchestrator.wire.Inputs;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.DecisionRecord;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.StoredRollout;
import dev.rollstream.schemas.avro.StoredSync;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One rollout in the engine: its summary, its snapshots, and its place in the journal. */
final class Rollout {
    private static final long POLL_STALE_AFTER_MILLIS = 30_000;
    private static final int ENTRIES_PER_CHECKPOINT = 2_000;
    private static final long CHECKPOINT_INTERVAL_MILLIS = 3_600_000;

    private final RolloutKey key;
    private final Outputs outputs;
    private final Map<Kind, Sync> syncs = new EnumMap<>(Kind.class);
    private Course course;
    private long wakeAt = Timeline.NEVER;
    private long nextSequence;
    private long checkpointSequence;
    private long checkpointAt;
    private int checkpointVersion;

    Rollout(RolloutKey key, Outputs outputs, Course course) {
        this.course = course;
        this.key = key;
        this.outputs = outputs;
    }

    Rollout(RolloutKey key, Outputs outputs, StoredRollout stored) {
        this(
                key,
                outputs,
                Course.resuming(key, stored.getSummary(), stored.getNodeSummary())
                        .orElseThrow());
        for (StoredSync sync : stored.getSyncs()) {
            syncs.put(
                    Facts.kind(sync.getKind()),
                    new Sync(
                            sync.getWhole(),
                            sync.getPending(),
                            sync.getMembers(),
                            sync.getHighest(),
                            sync.getHighestAt()));
        }
        wakeAt = stored.getWakeAt();
        nextSequence = stored.getNextSequence();
        checkpointSequence = stored.getCheckpointSequence();
        checkpointAt = stored.getCheckpointAt();
        checkpointVersion = stored.getCheckpointVersion();
    }

    StoredRollout toStored() {
        List<StoredSync> stored = new ArrayList<>();
        syncs.forEach((kind, sync) -> stored.add(new StoredSync(
                Facts.toAvro(kind), sync.whole(), sync.pending(), sync.members(), sync.highest(), sync.highestAt())));
        return new StoredRollout(
                course.fleetSummary(),
                course.nodeSummary(),
                stored,
                wakeAt,
                nextSequence,
                checkpointSequence,
                checkpointAt,
                checkpointVersion);
    }

    RolloutKey key() {
        return key;
    }

    Course course() {
        return course;
    }

    /** When the last poll of its group will be too old to act on. */
    long pollStaleAt() {
        return course.restsOnPolls()
                ? syncs.getOrDefault(Kind.GROUP, Sync.NONE).highestAt() + POLL_STALE_AFTER_MILLIS
                : Timeline.NEVER;
    }

    long wakeAt() {
        return wakeAt;
    }

    void setWakeAt(long moment) {
        wakeAt = moment;
    }

    /** Returns whether anything was folded. A repeat, or a change of nothing that matters, is not. */
    boolean admit(Shelf shelf, Sighting sighting, long now) {
        long before = nextSequence;
        Ledger ledger = new Ledger(shelf, input -> fold(input, Inputs.entry(input), now));
        syncs.put(sighting.kind(), ledger.admit(syncs.getOrDefault(sighting.kind(), Sync.NONE), sighting));
        return nextSequence != before;
    }

    void hear(CommandResult result, long now) {
        Input answer = Inputs.of(result);
        JournalEntry entry = Inputs.entry(answer);
        entry.setResult(result);
        fold(answer, entry, now);
    }

    void setFresh(boolean fresh, long now) {
        if (fresh != course.isFresh()) {
            Input change = new Input.Freshness(now, fresh);
            fold(change, Inputs.entry(change), now);
        }
    }

    /** Sends out what was decided. A decision that changes nothing leaves no trace. */
    void carryOut(Course.Turn turn, long now) {
        if (turn.next().equals(course)) {
            return;
        }
        DecisionRecord record = turn.record();
        JournalEntry entry = new JournalEntry();
        entry.setAt(Instant.ofEpochMilli(now));
        entry.setDecision(record);
        journal(entry, now);
        course = turn.next();
        record.getCommands().forEach(command -> outputs.command(key, command));
        if (record.getState() != null || record.getTombstone()) {
            outputs.state(key, record.getState());
        }
    }

    private void fold(Input input, JournalEntry entry, long now) {
        journal(entry, now);
        course = course.fold(input);
    }

    /** Call it before the summary changes, since a checkpoint may go ahead of the entry. */
    private void journal(JournalEntry entry, long now) {
        if (checkpointVersion != Decider.VERSION
                || nextSequence >= checkpointSequence + ENTRIES_PER_CHECKPOINT
                || now >= checkpointAt + CHECKPOINT_INTERVAL_MILLIS) {
            checkpointSequence = nextSequence;
            checkpointAt = now;
            checkpointVersion = Decider.VERSION;
            JournalEntry checkpoint = new JournalEntry();
            checkpoint.setAt(Instant.ofEpochMilli(now));
            checkpoint.setCheckpoint(course.fleetSummary());
            checkpoint.setNodeCheckpoint(course.nodeSummary());
            append(checkpoint);
        }
        append(entry);
    }

    private void append(JournalEntry entry) {
        entry.setSequence(nextSequence++);
        entry.setDeciderVersion(Decider.VERSION);
        outputs.journal(key, entry);
    }
}
