package dev.rollstream.core.ledger;

import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.core.rollout.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the highest version of each of a rollout's objects of one kind, and remembers deletions, so that it ends the
 * same for any order of observations and any number of repeats.
 *
 * <p>Once all members of a snapshot are in, whatever else is no newer than it is gone. From then on the snapshot's
 * version does the work of the older deletions, which are forgotten.
 */
public final class Ledger {
    /** How far the clocks of two ingests may differ. */
    private static final long CLOCK_SKEW_MILLIS = 10_000;

    /** A rollout has one resource and one group at a time, so a later one replaces the last, whatever its uid. */
    private static final String THE_ONLY_ONE = "resource";

    private final EntryStore entries;
    private final Consumer<Input> changes;

    public Ledger(EntryStore entries, Consumer<Input> changes) {
        this.entries = entries;
        this.changes = changes;
    }

    public SnapshotProgress admit(SnapshotProgress before, ObjectReport report) {
        ObjectReport.Snapshot snapshot = report.snapshot();
        ObjectReport.Item item = report.item();
        SnapshotProgress sync = before;
        if (snapshot != null && showsRewind(snapshot, sync)) {
            changes.accept(new Input.Synced(report.at(), report.kind(), false));
            sweep(entry -> true, report.at());
            sync = SnapshotProgress.NONE;
        }
        ObjectReport.Snapshot counted = snapshot != null && sync.counts(snapshot) ? snapshot : null;
        boolean newMember = item != null && record(report, item, counted, sync);
        sync = sync.seeing(
                Math.max(item == null ? -1 : item.version(), snapshot == null ? -1 : snapshot.version()), report.at());
        if (counted == null) {
            return sync;
        }
        sync = sync.counting(counted, newMember ? 1 : 0);
        if (sync.members() < counted.count()) {
            return sync;
        }
        sweep(entry -> entry.snapshot() != counted.version() && entry.version() <= counted.version(), report.at());
        if (sync.whole() == SnapshotProgress.NONE.whole()) {
            changes.accept(new Input.Synced(report.at(), report.kind(), true));
        }
        return sync.completed();
    }

    /**
     * Checks the entries against a digest. One that agrees writes nothing, unless there are deletions to forget.
     *
     * @return empty when they differ, and only the members can tell how
     */
    public Optional<SnapshotProgress> check(SnapshotProgress sync, ObjectReport report) {
        ObjectReport.Snapshot snapshot = Objects.requireNonNull(report.snapshot());
        Digest[] found = {Digest.EMPTY};
        List<String> deletions = new ArrayList<>();
        entries.forEach((id, entry) -> {
            if (entry.fact() != null) {
                found[0] = found[0].with(entry.name(), entry.version());
            } else if (entry.version() <= snapshot.version()) {
                deletions.add(id);
            }
        });
        if (sync.whole() == SnapshotProgress.NONE.whole() || !found[0].equals(snapshot.digest())) {
            // A digest of nothing is a whole snapshot already.
            return snapshot.count() == 0 ? Optional.of(admit(sync, report)) : Optional.empty();
        }
        if (deletions.isEmpty() || !sync.counts(snapshot)) {
            return Optional.of(sync);
        }
        deletions.forEach(entries::remove);
        return Optional.of(sync.seeing(snapshot.version(), report.at())
                .counting(snapshot, 0)
                .completed());
    }

    /**
     * A list is at least as new as all that was seen before it began, unless the cluster has been rebuilt or restored.
     * Then every remembered version would outrank the truth for ever.
     */
    private static boolean showsRewind(ObjectReport.Snapshot snapshot, SnapshotProgress sync) {
        return snapshot.version() < sync.highest() && snapshot.listedAt() > sync.highestAt() + CLOCK_SKEW_MILLIS;
    }

    /** Returns whether the item is a member that its snapshot had not counted yet. */
    private boolean record(
            ObjectReport report,
            ObjectReport.Item item,
            ObjectReport.@Nullable Snapshot counted,
            SnapshotProgress sync) {
        String id = report.kind() == FactKind.ROLLOUT || report.kind() == FactKind.GROUP ? THE_ONLY_ONE : item.uid();
        LedgerEntry known = entries.get(id);
        long lastCounted = known == null ? SnapshotProgress.NONE.pending() : known.snapshot();
        long nowCounted = counted == null ? lastCounted : counted.version();
        boolean newer = known == null
                ? counted != null || item.version() > sync.whole()
                : supersedes(report.kind(), item, known);
        if (newer) {
            Fact before = known == null ? null : known.fact();
            Fact seen = item.fact();
            Fact after = seen == null || before == null ? seen : seen.following(before);
            entries.put(id, new LedgerEntry(item.name(), item.version(), nowCounted, after));
            if (!Objects.equals(before, after)) {
                changes.accept(new Input.Changed(report.at(), item.name(), before, after, report.snapshot() != null));
            }
        } else if (known != null && nowCounted != lastCounted) {
            entries.put(id, new LedgerEntry(known.name(), known.version(), nowCounted, known.fact()));
        }
        return nowCounted != lastCounted;
    }

    /** An earlier release stored sets without their labels, and an idle fleet's set may not change for weeks. */
    private static boolean supersedes(FactKind kind, ObjectReport.Item item, LedgerEntry known) {
        boolean mayTellMore = kind == FactKind.SET && known.fact() != null;
        return item.version() > known.version()
                || (item.version() == known.version() && (item.fact() == null || mayTellMore));
    }

    private void sweep(Predicate<LedgerEntry> gone, long at) {
        entries.forEach((id, entry) -> {
            if (gone.test(entry)) {
                entries.remove(id);
                if (entry.fact() != null) {
                    changes.accept(new Input.Changed(at, entry.name(), entry.fact(), null, true));
                }
            }
        });
    }
}
