package dev.rollstream.actuator.node;

import static dev.rollstream.core.node.run.ScalingProcess.AZ_REBALANCE;
import static dev.rollstream.core.node.run.ScalingProcess.INSTANCE_REFRESH;
import static java.util.Objects.requireNonNull;

import dev.rollstream.actuator.fleet.ApplyResult;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.ResourceWriter;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ChangeGroup;
import dev.rollstream.schemas.avro.ChangeNode;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.CommandResult;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies a NodeRollout's command if what it assumed still holds. It remembers nothing: every command reads the
 * rollout, and what it acts on, live. The caller applies one rollout's commands in turn.
 */
public final class NodeCommandApplier {
    /** {@code phaseBefore} is what the resource's status said before the command. */
    public record Report(CommandResult result, Phase phaseBefore) {}

    private final NodeCluster cluster;
    private final Cloud cloud;

    public NodeCommandApplier(NodeCluster cluster, Cloud cloud) {
        this.cluster = cluster;
        this.cloud = cloud;
    }

    /** Empty for a command that is meant for ingest. */
    public Optional<Report> apply(RolloutKey key, Command command, Instant now) {
        NodeCommandKind action = NodeCommandKind.of(command.getAction());
        if (action == NodeCommandKind.RESEND_SNAPSHOTS) {
            return Optional.empty();
        }
        Optional<ApplyResult> objection = ApplyResult.ifExpired(command, now).or(() -> whyNotKnown(key, action));
        if (objection.isPresent()) {
            return Optional.of(report(command, now, objection.get(), null));
        }
        try {
            LiveRollout rollout = cluster.readRollout(key).orElse(null);
            ApplyResult result = check(rollout, command, action, now);
            return Optional.of(report(command, now, result, rollout == null ? null : rollout.status()));
        } catch (ReadException e) {
            return Optional.of(report(command, now, e.result(), null));
        }
    }

    private static Optional<ApplyResult> whyNotKnown(RolloutKey key, NodeCommandKind action) {
        return action == NodeCommandKind.UNKNOWN || !key.isNodes()
                ? Optional.of(
                        ApplyResult.refused(
                                "expected an action on a NodeRollout that this version knows, and found another: upgrade the actuator"))
                : Optional.empty();
    }

    private ApplyResult check(@Nullable LiveRollout rollout, Command command, NodeCommandKind action, Instant now) {
        if (rollout == null || !rollout.uid().equals(command.getRolloutUid())) {
            return ApplyResult.refused("expected the rollout with uid " + command.getRolloutUid() + ", and found "
                    + (rollout == null ? "none" : "uid " + rollout.uid()));
        }
        long generation = rollout.state().getGeneration();
        if (action.dependsOnSpec() && generation != command.getGeneration()) {
            return ApplyResult.refused(
                    "expected the rollout at generation " + command.getGeneration() + ", and found " + generation);
        }
        return rollout.whyNotAdvance()
                .filter(objection -> action.advances())
                .orElseGet(() -> run(new NodeCommandContext(rollout, cluster, cloud), action, command, now));
    }

    private ApplyResult run(NodeCommandContext context, NodeCommandKind action, Command command, Instant now) {
        CommandAction order = command.getAction();
        ChangeGroup group = order.getChangeGroup();
        ChangeNode node = order.getChangeNode();
        LiveRollout rollout = context.rollout();
        var writer = new ResourceWriter<>(rollout, () -> cluster.readRollout(rollout.key()));
        return switch (action) {
            case CLAIM_INSTANCES -> new Claims(context).claim(requireNonNull(group));
            case UNCLAIM_INSTANCES ->
                new Claims(context).unclaim(requireNonNull(group).getInstanceIds());
            case ENTER_STANDBY ->
                new Standby(context).enter(requireNonNull(group).getInstanceIds());
            case EXIT_STANDBY -> new Standby(context).exit(requireNonNull(group).getInstanceIds());
            case SUSPEND_REBALANCE ->
                new Suspender(context, AZ_REBALANCE)
                        .suspend(requireNonNull(group).getInstanceIds());
            case RESUME_REBALANCE -> new Suspender(context, AZ_REBALANCE).resume();
            case SUSPEND_REFRESH ->
                new Suspender(context, INSTANCE_REFRESH)
                        .suspend(requireNonNull(group).getInstanceIds());
            case RESUME_REFRESH -> new Suspender(context, INSTANCE_REFRESH).resume();
            case TERMINATE_INSTANCE ->
                new InstanceTerminator(context).terminate(requireNonNull(order.getTerminateInstance()));
            case MARK_NODE ->
                new NodeMarker(context, command.getIssuedAt(), now).mark(requireNonNull(order.getMarkNode()));
            case DRAIN_SERVERS ->
                new ServerDrain(context).drain(requireNonNull(node).getNode(), node.getTerms());
            case RESTORE_SERVERS ->
                new ServerDrain(context).restore(requireNonNull(node).getNode());
            case EVICT_PODS ->
                new PodEvictor(context).evict(requireNonNull(node).getNode());
            case DELETE_NODE ->
                new InstanceTerminator(context).deleteNode(requireNonNull(node).getNode());
            case DELETE_NODE_CLAIM -> new ClaimDeleter(context).delete(requireNonNull(order.getDeleteNodeClaim()));
            case WRITE_STATUS -> {
                RolloutState state = requireNonNull(order.getWriteStatus());
                yield writer.writeStatus(state, (live, conditions) -> cluster.writeStatus(live, state, conditions));
            }
            case CLAIM -> writer.addFinalizer(cluster::addFinalizer);
            case RELEASE ->
                rollout.deleting()
                        ? writer.removeFinalizer(
                                "took the finalizer off",
                                ApplyResult.unchanged("found the finalizer off already"),
                                cluster::removeFinalizer)
                        : ResourceWriter.staying();
            case RESEND_SNAPSHOTS, UNKNOWN -> throw new IllegalArgumentException("not the actuator's to run");
        };
    }

    private static Report report(Command command, Instant now, ApplyResult result, @Nullable CachedStatus before) {
        return new Report(
                new CommandResult(command.getId(), now, result.outcome(), result.detail()),
                before == null ? Phase.Unknown : before.phase());
    }
}
