package dev.rollstream.orchestrator.ledger;

import dev.rollstream.orchestrator.view.Fact;
import org.jspecify.annotations.Nullable;

/**
 * The latest that is known of one object.
 *
 * @param snapshot the last snapshot that counted it
 * @param fact null remembers a deletion
 */
public record Entry(
        String name, long version, long snapshot, @Nullable Fact fact) {}
