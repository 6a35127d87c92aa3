package dev.rollstream.orchestrator.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.core.ledger.EntryStore;
import dev.rollstream.core.ledger.LedgerEntry;
import dev.rollstream.core.rollout.FactKind;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.ObjectKind;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.SnapshotRef;
import dev.rollstream.schemas.avro.StoredRollout;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class EngineLimitTest implements RolloutStore, EntryStore, Outputs {
    private final Set<RolloutKey> saved = new HashSet<>();
    private final Engine engine = new Engine(this, this, 0);

    @Test
    void aFullPartitionRefusesANewRolloutAndGoesOnWithTheOthers() throws MalformedEventException {
        for (int number = 0; number < Engine.MOST_ROLLOUTS; number++) {
            observe("game-" + number);
        }
        saved.clear();

        assertThatThrownBy(() -> observe("one-more"))
                .isInstanceOf(MalformedEventException.class)
                .hasMessageStartingWith("this partition has 2500 rollouts, which is the limit");
        observe("game-0");

        assertThat(saved).extracting(RolloutKey::name).containsExactly("game-0");
    }

    private void observe(String name) throws MalformedEventException {
        var marker = new Observation(
                Instant.EPOCH,
                ObjectKind.SERVER,
                null,
                new SnapshotRef(1L, Instant.EPOCH, 0, null),
                false,
                List.of(),
                false);
        engine.observe(RolloutKey.fleet("c", "default", name), marker, 0);
    }

    @Override
    public void save(RolloutKey key, Supplier<StoredRollout> rollout) {
        saved.add(key);
    }

    @Override
    public EntryStore entries(RolloutKey key, FactKind kind) {
        return this;
    }

    @Override
    public void forEachRollout(BiConsumer<RolloutKey, StoredRollout> visitor) {}

    @Override
    public void delete(RolloutKey key) {}

    @Override
    public LedgerEntry get(String id) {
        return null;
    }

    @Override
    public void put(String id, LedgerEntry entry) {}

    @Override
    public void remove(String id) {}

    @Override
    public void forEach(BiConsumer<String, LedgerEntry> visitor) {}

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {}

    @Override
    public void command(RolloutKey key, Command command) {}

    @Override
    public void state(RolloutKey key, RolloutState state) {}

    @Override
    public void event(RolloutKey key, Observation event) {}

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {}

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {}
}
