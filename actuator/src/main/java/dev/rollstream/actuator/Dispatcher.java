package dev.rollstream.actuator;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.CommandApplier;
import dev.rollstream.actuator.fleet.FleetCaches;
import dev.rollstream.actuator.fleet.FleetCommandKind;
import dev.rollstream.actuator.fleet.Lifeline;
import dev.rollstream.actuator.fleet.NativeRepair;
import dev.rollstream.actuator.fleet.Safeguards;
import dev.rollstream.actuator.node.NodeCommandApplier.Report;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.Phase;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives commands and the lifeline's steps their turns in each rollout's lane. Nothing here waits for Kafka.
 *
 * @param refusalIn why the rollouts of a namespace are another install's to change, if they are
 */
record Dispatcher(
        Function<String, Optional<String>> refusalIn,
        FleetCaches caches,
        CommandApplier applier,
        NativeRepair repair,
        Lifeline lifeline,
        Safeguards safeguards,
        PerRolloutExecutor executors,
        NodeCommandRunner nodes,
        ResultReporter reporter) {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    /** {@code reply} must not block. */
    void submit(RolloutKey key, Command command, Consumer<CommandResult> reply) {
        if (FleetCommandKind.of(command.getAction()) == FleetCommandKind.RESEND_SNAPSHOTS) {
            return;
        }
        PerRolloutExecutor.Kind kind = command.getAction().getWriteStatus() == null
                ? PerRolloutExecutor.Kind.CHANGE
                : PerRolloutExecutor.Kind.STATUS;
        (key.isNodes() ? nodes.executors() : executors).submit(key, kind, () -> run(key, command, reply), () -> {
            CommandResult dropped = failed(
                    command,
                    "expected its turn to come, and " + PerRolloutExecutor.LONGEST_QUEUE
                            + " later commands arrived first");
            reply.accept(dropped);
            reporter.command(key, command, dropped, Phase.Unknown);
        });
    }

    void tendSilentFleets(Predicate<String> namespaceSynced, ToIntFunction<RolloutKey> partitioner) {
        caches.dropEmpty();
        for (RolloutKey key : ownFleets()) {
            int partition = partitioner.applyAsInt(key);
            if (namespaceSynced.test(key.namespace()) && lifeline.isLate(key, partition, Instant.now())) {
                executors.submitIfIdle(
                        key,
                        () -> lifeline.tend(key, partition, Instant.now())
                                .ifPresent(result -> reporter.lifeline(
                                        key,
                                        caches.of(key)
                                                .rollout()
                                                .map(CachedRollout::uid)
                                                .orElse(null),
                                        result,
                                        lifeline.isSilent(key, partition, result.getAt()))));
            }
        }
    }

    void tendSafeguards(Predicate<String> namespaceSynced) {
        for (RolloutKey key : ownFleets()) {
            if (namespaceSynced.test(key.namespace()) && safeguards.isDue(key)) {
                executors.submitIfIdle(
                        key,
                        () -> safeguards
                                .tend(key, Instant.now())
                                .ifPresent(result -> reporter.safeguards(key, result)));
            }
        }
    }

    private List<RolloutKey> ownFleets() {
        return caches.keys().stream()
                .filter(key -> refusalIn.apply(key.namespace()).isEmpty())
                .toList();
    }

    private void run(RolloutKey key, Command command, Consumer<CommandResult> reply) {
        Set<String> toldDead =
                key.isFleet() ? statusOf(key).map(CachedStatus::latestDead).orElse(Set.of()) : Set.of();
        apply(key, command).ifPresent(report -> {
            report.result().setAt(Instant.now());
            reply.accept(report.result());
            reporter.command(key, command, report.result(), report.phaseBefore());
            reporter.deaths(key, command, report.result(), toldDead);
        });
    }

    private Optional<Report> apply(RolloutKey key, Command command) {
        Optional<String> refusal = refusalIn.apply(key.namespace());
        if (refusal.isPresent()) {
            return Optional.of(new Report(
                    new CommandResult(command.getId(), Instant.now(), Outcome.REJECTED, refusal.get()), Phase.Unknown));
        }
        try {
            if (key.isNativeFleet()) {
                return Optional.of(new Report(repair.apply(key, command, Instant.now()), Phase.Unknown));
            }
            return key.isNodes() ? nodes.apply(key, command) : applyToFleet(key, command);
        } catch (RuntimeException e) {
            // Its message could quote a template, so it stays out of Kafka.
            LOG.atError()
                    .addKeyValue(ResultReporter.COMMAND, command.getId())
                    .setCause(e)
                    .log("{}: command {} failed", key, command.getId());
            return Optional.of(new Report(
                    failed(command, "the actuator met a " + e.getClass().getSimpleName() + ": see its log"),
                    Phase.Unknown));
        }
    }

    private Optional<Report> applyToFleet(RolloutKey key, Command command) {
        Phase phaseBefore = statusOf(key).map(CachedStatus::phase).orElse(Phase.Unknown);
        return applier.apply(key, command, Instant.now()).map(result -> new Report(result, phaseBefore));
    }

    private Optional<CachedStatus> statusOf(RolloutKey key) {
        return caches.of(key).rollout().map(CachedRollout::status);
    }

    private static CommandResult failed(Command command, String detail) {
        return new CommandResult(command.getId(), Instant.now(), Outcome.FAILED, detail);
    }
}
