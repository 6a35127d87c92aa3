package dev.rollstream.orchestrator.engine;

import dev.rollstream.orchestrator.ledger.Shelf;
import dev.rollstream.orchestrator.view.Kind;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.StoredRollout;
import java.util.function.BiConsumer;

/** Where an {@link Engine} keeps what must outlive it. */
public interface Storage {
    Shelf shelf(RolloutKey key, Kind kind);

    void forEachRollout(BiConsumer<RolloutKey, StoredRollout> visitor);

    void save(RolloutKey key, StoredRollout rollout);

    void delete(RolloutKey key);
}
