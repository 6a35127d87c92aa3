package dev.rollstream.core.ledger;

import dev.rollstream.core.rollout.Fact;
import dev.rollstream.core.rollout.FactKind;
import org.jspecify.annotations.Nullable;

/** What ingest has reported about one kind of a rollout's objects: an object, a snapshot's marker, or a member. */
public record ObjectReport(
        long at,
        FactKind kind,
        @Nullable Item item,
        @Nullable Snapshot snapshot) {
    /** One version of one object. Its fact is null when it has been deleted. */
    public record Item(
            String uid, String name, long version, @Nullable Fact fact) {}

    /**
     * The version is the snapshot's id too: two snapshots at one version have the same members.
     *
     * @param digest set when it stands in for the members
     */
    public record Snapshot(
            long version,
            long listedAt,
            int count,
            @Nullable Digest digest) {
        public Snapshot(long version, long listedAt, int count) {
            this(version, listedAt, count, null);
        }
    }
}
