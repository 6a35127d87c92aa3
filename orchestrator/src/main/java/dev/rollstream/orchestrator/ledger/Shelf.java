package dev.rollstream.orchestrator.ledger;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Where one rollout's entries of one kind are kept. */
public interface Shelf {
    @Nullable
    Entry get(String id);

    void put(String id, Entry entry);

    void remove(String id);

    /** In the order of their ids. The visitor may remove the entry that it is shown. */
    void forEach(BiConsumer<String, Entry> visitor);
}
