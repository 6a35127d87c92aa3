package dev.rollstream.orchestrator.engine;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where an {@link Engine}'s records go. They are to be committed together with its stores. */
public interface Outputs {
    void journal(RolloutKey key, JournalEntry entry);

    void command(RolloutKey key, Command command);

    /** A null state is a tombstone. */
    void state(RolloutKey key, @Nullable RolloutState state);

    /** A question or an answer for another rollout, which may be in any partition. It is read as that one's event. */
    void event(RolloutKey key, Observation event);

    /**
     * Tells the cluster's actuators that this partition is being decided for, but for these namespaces and fleets, and
     * tells its ingest how far the heartbeats have been read.
     */
    void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo);

    /** Deciding failed for one rollout. It will be tried again, and the others go on. */
    void failure(RolloutKey key, RuntimeException cause);
}
