package dev.rollstream.sim.disorder;

import dev.rollstream.orchestrator.engine.Outputs;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Chore;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.JournalEntry;
import dev.rollstream.schemas.avro.Observation;
import dev.rollstream.schemas.avro.RolloutState;
import java.util.List;
import java.util.Set;

/** Carries node rollouts' commands and results, and leaves the rest of what the orchestrator sends to the fleet's loop. */
final class NodeTopics implements Outputs {
    record Keyed<T>(RolloutKey key, T value) {}

    final Kafka.Partition<Keyed<Command>> commands;
    final Kafka.Partition<Keyed<CommandResult>> results;

    private final Kafka kafka;
    private final OrchestratorProcess orchestrator;
    private final NodeReferee referee;

    NodeTopics(Simulation simulation, NodeReferee referee) {
        this.referee = referee;
        kafka = simulation.kafka();
        orchestrator = simulation.orchestrator();
        commands = kafka.new Partition<>(Fault.COMMAND_DELAYED, Fault.COMMAND_REORDERED, Fault.COMMAND_REPEATED);
        results = kafka.new Partition<>(Fault.RESULT_DELAYED, Fault.RESULT_REORDERED, Fault.RESULT_REPEATED);
        orchestrator.routeOutputsTo(this);
        results.read(result -> orchestrator.hear(result.key(), result.value()));
        commands.read(order -> {
            if (order.value().getAction().getChore() == Chore.RESEND_SNAPSHOTS) {
                simulation.ingest().tell(observer -> observer.resend(order.key()));
            }
        });
    }

    @Override
    public void journal(RolloutKey key, JournalEntry entry) {
        orchestrator.journal(key, entry);
    }

    @Override
    public void command(RolloutKey key, Command command) {
        if (key.isFleet()) {
            orchestrator.command(key, command);
            return;
        }
        orchestrator.onCommit(() -> {
            referee.issued(key, command);
            commands.send(new Keyed<>(key, command));
        });
    }

    @Override
    public void state(RolloutKey key, RolloutState state) {
        if (key.isFleet()) {
            orchestrator.state(key, state);
            return;
        }
        orchestrator.onCommit(() -> {
            referee.published(key, state);
            kafka.states.compute(key, (unused, before) -> state);
        });
    }

    @Override
    public void event(RolloutKey key, Observation event) {
        throw new AssertionError("no rollout here has leaders");
    }

    @Override
    public void pulse(String cluster, Set<String> staleNamespaces, List<RolloutKey> failedFleets, long heardUpTo) {
        orchestrator.pulse(cluster, staleNamespaces, failedFleets, heardUpTo);
    }

    @Override
    public void failure(RolloutKey key, RuntimeException cause) {
        throw cause;
    }
}
