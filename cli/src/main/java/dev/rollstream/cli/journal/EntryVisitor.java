package dev.rollstream.cli.journal;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.JournalEntry;

/** Is shown journal entries, each rollout's in their order. */
@FunctionalInterface
interface EntryVisitor {
    /** Returns whether it wants more. */
    boolean visit(RolloutKey key, JournalEntry entry);
}
