package dev.rollstream.sim.disorder;

import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Puts all that the orchestrator sends in the transcript, whether or not its transaction goes on to commit. */
record TranscribedOutputs(Transcript transcript, Outputs next) implements Outputs {
    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        transcript.add("journal", key.toString(), entry);
        next.journal(key, entry);
    }

    @Override
    public void command(RolloutKey key, Command command) {
        transcript.add("command", key.toString(), command);
        next.command(key, command);
    }

    @Override
    public void state(RolloutKey key, RolloutState state) {
        transcript.add("state", key.toString(), state);
        next.state(key, state);
    }

    @Override
    public void event(RolloutKey key, Observation event) {
        transcript.add("event", key.toString(), event);
        next.event(key, event);
    }

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {
        List<String> failed = failedFleets.stream().map(RolloutKey::toString).toList();
        transcript.add("pulse", cluster, new TreeSet<>(staleNamespaces), failed);
        next.pulse(cluster, staleNamespaces, failedFleets, heardUpTo);
    }

    /** Its cause reaches the transcript in the journal. */
    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        next.failure(key, cause);
    }
}
