package dev.rollstream.sim.asg;

import static dev.rollstream.aws.Group.AZ_REBALANCE;

import dev.rollstream.actuator.fleet.Write;
import dev.rollstream.actuator.node.Cloud;
import dev.rollstream.actuator.node.Group;
import dev.rollstream.actuator.node.Instance;
import dev.rollstream.actuator.node.ReadException;
import dev.rollstream.aws.AwsException;
import dev.rollstream.aws.InstanceTags;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The actuator's seam to AWS, on the model. Each call is one request. */
public final class AccountCloud implements Cloud {
    /** Runs a request where the model may be touched, and waits for it. */
    public interface Caller {
        <T> T call(Supplier<T> request);
    }

    private static final int MOST_IDS = 20;

    private final Account account;
    private final Caller caller;

    public AccountCloud(Account account, Caller caller) {
        this.account = account;
        this.caller = caller;
    }

    @Override
    public Optional<Group> readGroup(String name) {
        if (!(read(() -> account.read(List.of(name))).get(name) instanceof dev.rollstream.aws.Group group)) {
            return Optional.empty();
        }
        return Optional.of(new Group(
                name,
                group.desired(),
                group.max(),
                group.suspended().contains(AZ_REBALANCE),
                group.managedBy(),
                group.instances().stream()
                        .map(it -> new Instance(
                                it.id(), it.lifecycle(), it.weight(), it.dead(), it.claimedBy(), it.suspendedBy()))
                        .toList()));
    }

    @Override
    public boolean isTerminated(String instanceId) {
        return read(() -> account.running(List.of(instanceId))).isEmpty();
    }

    @Override
    public Write<?> tag(List<String> instanceIds, Tag tag, String owner) {
        return write("ec2:CreateTags", () -> account.changeTags(instanceIds, tags -> tags.put(key(tag), owner)));
    }

    @Override
    public Write<?> untag(List<String> instanceIds, Tag tag, String owner) {
        return write("ec2:DeleteTags", () -> account.changeTags(instanceIds, tags -> tags.remove(key(tag), owner)));
    }

    @Override
    public Write<?> enterStandby(String group, List<String> instanceIds) {
        return write("autoscaling:EnterStandby", () -> account.group(group).enterStandby(members(group, instanceIds)));
    }

    @Override
    public Write<?> exitStandby(String group, List<String> instanceIds) {
        return write("autoscaling:ExitStandby", () -> account.group(group).exitStandby(members(group, instanceIds)));
    }

    @Override
    public Write<?> suspendRebalance(String group) {
        return write("autoscaling:SuspendProcesses", () -> account.group(group).suspend(AZ_REBALANCE));
    }

    @Override
    public Write<?> resumeRebalance(String group) {
        return write("autoscaling:ResumeProcesses", () -> account.group(group).resume(AZ_REBALANCE));
    }

    @Override
    public Write<?> terminate(String instanceId) {
        return write("autoscaling:TerminateInstanceInAutoScalingGroup", () -> {
            ScalingGroup group = account.groupOf(instanceId);
            group.terminate(account.member(group, instanceId), Ending.Cause.ROLLSTREAM);
        });
    }

    private List<SimInstance> members(String group, List<String> ids) {
        ScalingGroup.require(ids.size() <= MOST_IDS, "At most " + MOST_IDS + " instance ids are allowed");
        return ids.stream().map(id -> account.member(account.group(group), id)).toList();
    }

    private <T> T read(Supplier<T> request) {
        try {
            return caller.call(request);
        } catch (AwsException e) {
            throw e.retryable() ? ReadException.failed(e.getMessage()) : ReadException.rejected(e.getMessage());
        }
    }

    private Write<?> write(String action, Runnable request) {
        try {
            return caller.call(() -> {
                account.admit(action);
                request.run();
                return Write.done(action);
            });
        } catch (AwsException e) {
            return Write.notDone(e.retryable() ? Write.Cause.FAILED : Write.Cause.REJECTED, e.getMessage());
        }
    }

    private static String key(Tag tag) {
        return tag == Tag.CLAIM ? InstanceTags.CLAIMED_BY : InstanceTags.SUSPENDED_BY;
    }
}
