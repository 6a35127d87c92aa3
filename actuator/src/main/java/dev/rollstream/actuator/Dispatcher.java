package dev.rollstream.actuator;

import dev.rollstream.actuator.fleet.Action;
import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CommandApplier;
import dev.rollstream.actuator.fleet.FleetViews;
import dev.rollstream.actuator.fleet.Lifeline;
import dev.rollstream.actuator.fleet.PublishedStatus;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives commands and the lifeline's steps their turns in each fleet's lane. Nothing here waits for Kafka. */
record Dispatcher(FleetViews views, CommandApplier applier, Lifeline lifeline, FleetLanes lanes, Announcer announcer) {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** {@code reply} must not block. */
    void submit(RolloutKey key, Command command, Consumer<CommandResult> reply) {
        if (Action.of(command.getAction()) == Action.RESEND_SNAPSHOTS) {
            return;
        }
        lanes.submit(key, () -> run(key, command, reply), () -> {
            CommandResult dropped = failed(
                    command,
                    "expected its turn to come, and " + FleetLanes.LONGEST_QUEUE + " later commands arrived first");
            reply.accept(dropped);
            announcer.command(key, command, dropped, Phase.Unknown);
        });
    }

    void tendSilentFleets(ToIntFunction<RolloutKey> partitioner) {
        views.dropEmpty();
        for (RolloutKey key : views.keys()) {
            int partition = partitioner.applyAsInt(key);
            if (lifeline.isSilent(partition, Instant.now())) {
                lanes.submitIfIdle(
                        key,
                        () -> lifeline.tend(key, partition, Instant.now())
                                .ifPresent(result -> announcer.lifeline(
                                        key,
                                        views.of(key)
                                                .rollout()
                                                .map(CachedRollout::uid)
                                                .orElse(null),
                                        result)));
            }
        }
    }

    private void run(RolloutKey key, Command command, Consumer<CommandResult> reply) {
        Phase phaseBefore = views.of(key)
                .rollout()
                .map(CachedRollout::status)
                .map(PublishedStatus::phase)
                .orElse(Phase.Unknown);
        apply(key, command).ifPresent(result -> {
            result.setAt(Instant.now());
            reply.accept(result);
            announcer.command(key, command, result, phaseBefore);
        });
    }

    private Optional<CommandResult> apply(RolloutKey key, Command command) {
        try {
            return applier.apply(key, command, Instant.now());
        } catch (RuntimeException e) {
            // Its message could quote a template, so it stays out of Kafka.
            LOG.error("{}: command {} failed", key, command.getId(), e);
            return Optional.of(
                    failed(command, "the actuator met a " + e.getClass().getSimpleName() + ": see its log"));
        }
    }

    private static CommandResult failed(Command command, String detail) {
        return new CommandResult(command.getId(), Instant.now(), Outcome.FAILED, detail);
    }
}
