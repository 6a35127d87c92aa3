package dev.rollstream.orchestrator.engine;

import dev.rollstream.core.fleet.view.LeaderSurvey;
import dev.rollstream.core.fleet.view.Server;
import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.Ledger;
import dev.rollstream.core.ledger.LedgerEntry;
import dev.rollstream.core.ledger.ObjectReport;
import dev.rollstream.core.ledger.SnapshotProgress;
import dev.rollstream.core.rollout.Decision;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import dev.rollstream.core.rollout.OverdueMatches;
import dev.rollstream.core.rollout.Resource;
import dev.rollstream.core.rollout.Times;
import dev.rollstream.orchestrator.wire.Commands;
import dev.rollstream.orchestrator.wire.Facts;
import dev.rollstream.orchestrator.wire.Inputs;
import dev.rollstream.schemas.RegistryException;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.StoreFormat;
import dev.rollstream.schemas.avro.Announced;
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
import java.util.Objects;
import java.util.OptionalLong;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * One rollout in the engine: its summary, its snapshots, and its place in the journal.
 *
 * <p>When folding, deciding or recording fails, the summary is given up, since it may be the cause and may not fit the
 * store. The ledger goes on, so no event is lost. The rollout is Stalled until a summary that is made again from its
 * objects can be decided on, and then resumes from its resource's status, as it does when Kafka's data is lost.
 */
final class Rollout {
    private static final long POLL_STALE_AFTER_MILLIS = 30_000;
    private static final int ENTRIES_PER_CHECKPOINT = 2_000;
    private static final long CHECKPOINT_INTERVAL_MILLIS = 3_600_000;

    private static final StoreFormat<StoredRollout> STORED = StoreFormat.of(StoredRollout.class);
    private static final StoreFormat<DecisionRecord> DECISION = StoreFormat.of(DecisionRecord.class);

    private final RolloutKey key;
    private final Outputs outputs;
    private final Map<FactKind, SnapshotProgress> syncs = new EnumMap<>(FactKind.class);
    private StateMachine machine;
    private long wakeAt = Times.NEVER;
    private long nextSequence;
    private long checkpointSequence;
    private long checkpointAt;
    private int checkpointVersion;
    private long differingDigestAt = -1;
    private @Nullable Failure failure;
    private @Nullable Announced announced;

    Rollout(RolloutKey key, Outputs outputs, StateMachine machine) {
        this.machine = machine;
        this.key = key;
        this.outputs = outputs;
    }

    static Rollout resuming(RolloutKey key, Outputs outputs, StoredRollout stored, long now) {
        Rollout rollout = new Rollout(key, outputs, StateMachine.beginning(key).orElseThrow());
        rollout.restore(stored, now);
        return rollout;
    }

    private void restore(StoredRollout stored, long now) {
        for (StoredSync sync : stored.getSyncs()) {
            syncs.put(
                    Facts.kind(sync.getKind()),
                    new SnapshotProgress(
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
        announced = stored.getAnnounced();
        String cause = stored.getFailure();
        failure = cause == null ? null : new Failure(cause, stored.getFailedAt());
        try {
            machine = StateMachine.resuming(key, stored.getSummary(), stored.getNodeSummary())
                    .orElseThrow();
        } catch (RuntimeException e) {
            fail(e, now);
            wakeAt = now;
        }
    }

    StoredRollout toStored() {
        return stored(machine);
    }

    private StoredRollout stored(StateMachine summed) {
        List<StoredSync> stored = new ArrayList<>();
        syncs.forEach((kind, sync) -> stored.add(new StoredSync(
                Facts.toAvro(kind), sync.whole(), sync.pending(), sync.members(), sync.highest(), sync.highestAt())));
        return new StoredRollout(
                summed.fleetSummary(),
                summed.nodeSummary(),
                stored,
                wakeAt,
                nextSequence,
                checkpointSequence,
                checkpointAt,
                checkpointVersion,
                failure == null ? null : failure.cause(),
                failure == null ? 0 : failure.at(),
                announced);
    }

    RolloutKey key() {
        return key;
    }

    StateMachine machine() {
        return machine;
    }

    /** When the last poll of its group will be too old to act on. */
    private long pollStaleAt() {
        return machine.summary().restsOnPolls()
                ? syncs.getOrDefault(FactKind.GROUP, SnapshotProgress.NONE).highestAt() + POLL_STALE_AFTER_MILLIS
                : Times.NEVER;
    }

    long wakeAt() {
        return wakeAt;
    }

    void setWakeAt(long moment) {
        wakeAt = moment;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Returns whether there is something to decide. A repeat, or a change of nothing that matters, is not. */
    boolean admit(EntryStore entries, ObjectReport report, long now) {
        long before = nextSequence;
        boolean hadFailed = hasFailed();
        Ledger ledger = new Ledger(entries, input -> fold(input, now));
        attempt(
                () -> syncs.put(
                        report.kind(), ledger.admit(syncs.getOrDefault(report.kind(), SnapshotProgress.NONE), report)),
                now);
        return nextSequence != before || hasFailed() != hadFailed;
    }

    /**
     * Checks the objects of one kind against a digest, and asks for snapshots if they differ. That is no decision, so it
     * is not journaled: what the snapshots reveal is.
     *
     * @return whether anything that is stored has changed
     */
    boolean check(EntryStore entries, ObjectReport digest, long now) {
        SnapshotProgress before = syncs.getOrDefault(digest.kind(), SnapshotProgress.NONE);
        Failure failedBefore = failure;
        Ledger ledger = new Ledger(entries, input -> fold(input, now));
        attempt(
                () -> ledger.check(before, digest)
                        .ifPresentOrElse(after -> syncs.put(digest.kind(), after), () -> askForSnapshots(digest, now)),
                now);
        return !before.equals(syncs.getOrDefault(digest.kind(), SnapshotProgress.NONE))
                || !Objects.equals(failure, failedBefore);
    }

    /** Once for all kinds, whose digests have one time. An ingest that misses the request has begun a session, with snapshots. */
    private void askForSnapshots(ObjectReport digest, long now) {
        if (digest.at() != differingDigestAt) {
            differingDigestAt = digest.at();
            outputs.command(key, Commands.snapshotsAfter(digest, now));
        }
    }

    void hear(CommandResult result, long now) {
        attempt(
                () -> {
                    Input answer = Inputs.of(result);
                    JournalEntry entry = Inputs.entry(answer);
                    entry.setResult(result);
                    fold(answer, entry, now);
                },
                now);
    }

    void learn(LeaderSurvey survey, long now) {
        fold(new Input.Changed(now, "leaders", null, survey), now);
    }

    /** Returns whether it was news. A stale state already says that its counts are not to be trusted. */
    boolean recordOutage(long since, long now) {
        if (!machine.summary().fresh() || machine.summary().common().published() == null) {
            return false;
        }
        JournalEntry entry = new JournalEntry();
        entry.setAt(Instant.ofEpochMilli(now));
        entry.setUnattendedSince(Instant.ofEpochMilli(since));
        journal(entry, now);
        return true;
    }

    /** Sends out a decision, or why there can be none. Returns when to decide next, or nothing if it can be forgotten. */
    OptionalLong decide(RolloutStore storage, boolean clusterFresh, long now, long seenUpTo) {
        if (failure != null && now >= failure.retryAt()) {
            attempt(() -> recover(storage, clusterFresh, now, seenUpTo), now);
        }
        if (failure == null) {
            try {
                return takeTurn(storage, clusterFresh, now, seenUpTo);
            } catch (RuntimeException e) {
                fail(e, now);
            }
        }
        Failure standing = Objects.requireNonNull(failure);
        Resource resource = resourceIn(storage, now);
        JournalEntry report = standing.report(key, resource, clusterFresh, now, seenUpTo);
        announced = Announcer.annotate(report, announced, resource, machine);
        append(report);
        send(Objects.requireNonNull(report.getDecision()));
        return OptionalLong.of(standing.retryAt());
    }

    /** Trouble with Kafka, its stores or the registry is no rollout's own, and must end the transaction. */
    void fail(RuntimeException cause, long now) {
        if (cause instanceof KafkaException || cause instanceof RegistryException) {
            throw cause;
        }
        failure = Failure.of(cause, now);
        machine = StateMachine.beginning(key).orElseThrow();
        outputs.failure(key, cause);
    }

    private void attempt(Runnable step, long now) {
        try {
            step.run();
        } catch (RuntimeException e) {
            fail(e, now);
        }
    }

    private OptionalLong takeTurn(RolloutStore storage, boolean clusterFresh, long now, long seenUpTo) {
        boolean fresh = clusterFresh && now < pollStaleAt();
        if (fresh != machine.summary().fresh()) {
            Input change = new Input.Freshness(now, fresh);
            fold(change, Inputs.entry(change), now);
        }
        if (now >= machine.summary().recountAt()) {
            Input recount = new Input.Recounted(now, overdueIn(storage.entries(key, FactKind.SERVER), now));
            fold(recount, Inputs.entry(recount), now);
        }
        StateMachine.Turn turn = machine.decide(now, seenUpTo);
        if (turn.forget()) {
            return OptionalLong.empty();
        }
        // A decision that changes nothing leaves no trace.
        if (!turn.next().equals(machine)) {
            JournalEntry entry = new JournalEntry();
            entry.setAt(Instant.ofEpochMilli(now));
            entry.setDecision(turn.record());
            Announced next =
                    Announcer.annotate(entry, announced, machine.summary().resource(), machine);
            // The entry holds all that follows it, so if anything is too large, nothing is sent.
            journal(entry, now);
            announced = next;
            machine = turn.next();
            send(turn.record());
        }
        long dueAt = Math.min(turn.wakeAt(), machine.summary().recountAt());
        return OptionalLong.of(machine.summary().fresh() ? Math.min(dueAt, pollStaleAt()) : dueAt);
    }

    private static OverdueMatches overdueIn(EntryStore servers, long now) {
        OverdueMatches[] overdue = {OverdueMatches.asOf(now)};
        servers.forEach(
                (id, entry) -> overdue[0] = overdue[0].replacing(null, Server.datedMatch(entry.name(), entry.fact())));
        return overdue[0];
    }

    /** It tries a decision aside first, so that a rollout which would only fail again stays Stalled and sends nothing. */
    private void recover(RolloutStore storage, boolean fresh, long now, long seenUpTo) {
        List<Input> inputs = new ArrayList<>();
        syncs.forEach((kind, sync) -> {
            storage.entries(key, kind).forEach((id, entry) -> {
                if (entry.fact() != null) {
                    inputs.add(new Input.Changed(now, entry.name(), null, entry.fact(), true));
                }
            });
            inputs.add(new Input.Synced(now, kind, sync.whole() != SnapshotProgress.NONE.whole()));
        });
        StateMachine rebuilt = machine;
        for (Input input : inputs) {
            rebuilt = rebuilt.fold(input);
        }
        StateMachine.Turn trial = rebuilt.fold(new Input.Freshness(now, fresh)).decide(now, seenUpTo);
        RecordSize.checked(STORED.write(stored(trial.next())));
        RecordSize.checked(DECISION.write(trial.record()));
        machine = rebuilt;
        failure = null;
        checkpoint(now);
    }

    private @Nullable Resource resourceIn(RolloutStore storage, long now) {
        List<LedgerEntry> only = new ArrayList<>();
        attempt(() -> storage.entries(key, FactKind.ROLLOUT).forEach((id, entry) -> only.add(entry)), now);
        return only.isEmpty() ? null : (Resource) only.get(0).fact();
    }

    private void send(DecisionRecord record) {
        record.getCommands().forEach(command -> outputs.command(key, command));
        if (record.getState() != null || record.getTombstone()) {
            outputs.state(key, record.getState());
        }
    }

    /** For the ledger, which must get through its event whatever comes of the fold. */
    private void fold(Input input, long now) {
        if (failure == null) {
            attempt(() -> fold(input, Inputs.entry(input), now), now);
        }
    }

    private void fold(Input input, JournalEntry entry, long now) {
        StateMachine next = machine.fold(input);
        journal(entry, now);
        machine = next;
    }

    /** Call it before the summary changes, since a checkpoint may go ahead of the entry. */
    private void journal(JournalEntry entry, long now) {
        if (checkpointVersion != Decision.VERSION
                || nextSequence >= checkpointSequence + ENTRIES_PER_CHECKPOINT
                || now >= checkpointAt + CHECKPOINT_INTERVAL_MILLIS) {
            checkpoint(now);
        }
        append(entry);
    }

    private void checkpoint(long now) {
        checkpointSequence = nextSequence;
        checkpointAt = now;
        checkpointVersion = Decision.VERSION;
        JournalEntry checkpoint = new JournalEntry();
        checkpoint.setAt(Instant.ofEpochMilli(now));
        checkpoint.setCheckpoint(machine.fleetSummary());
        checkpoint.setNodeCheckpoint(machine.nodeSummary());
        append(checkpoint);
    }

    private void append(JournalEntry entry) {
        entry.setSequence(nextSequence);
        entry.setDeciderVersion(Decision.VERSION);
        outputs.journal(key, entry);
        nextSequence++;
    }
}
