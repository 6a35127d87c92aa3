package dev.rollstream.actuator.aws;

import static dev.rollstream.aws.Group.AZ_REBALANCE;

import dev.rollstream.actuator.fleet.Write;
import dev.rollstream.actuator.node.Cloud;
import dev.rollstream.actuator.node.Group;
import dev.rollstream.actuator.node.Instance;
import dev.rollstream.actuator.node.ReadException;
import dev.rollstream.aws.AwsClients;
import dev.rollstream.aws.AwsException;
import dev.rollstream.aws.GroupReader;
import dev.rollstream.aws.GroupReading;
import dev.rollstream.aws.GroupWriter;
import dev.rollstream.aws.InstanceTags;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** {@link Cloud} on AWS. It makes no client before its first call. */
public final class AwsCloud implements Cloud {
    /** EC2 lists a new instance late, and one that has gone is not named again after the next read. */
    private static final String UNKNOWN_INSTANCE = "InvalidInstanceID.NotFound";

    private final GroupReader reader;
    private final GroupWriter writer;

    public AwsCloud(AwsClients aws) {
        reader = new GroupReader(aws);
        writer = new GroupWriter(aws);
    }

    @Override
    public Optional<Group> readGroup(String name) {
        GroupReading reading = read(() -> reader.read(name));
        if (reading instanceof GroupReading.TooLarge) {
            throw ReadException.rejected(
                    "expected at most " + GroupReader.MAX_INSTANCES + " instances in " + name + ", and found more");
        }
        if (!(reading instanceof dev.rollstream.aws.Group group)) {
            return Optional.empty();
        }
        return Optional.of(new Group(
                group.name(),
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
        return read(() -> writer.hasTerminated(instanceId));
    }

    @Override
    public Write<?> tag(List<String> instanceIds, Tag tag, String owner) {
        return write(() -> writer.tag(instanceIds, keyOf(tag), owner));
    }

    @Override
    public Write<?> untag(List<String> instanceIds, Tag tag, String owner) {
        return write(() -> writer.untag(instanceIds, keyOf(tag), owner));
    }

    @Override
    public Write<?> enterStandby(String group, List<String> instanceIds) {
        return write(() -> writer.enterStandby(group, instanceIds));
    }

    @Override
    public Write<?> exitStandby(String group, List<String> instanceIds) {
        return write(() -> writer.exitStandby(group, instanceIds));
    }

    @Override
    public Write<?> suspendRebalance(String group) {
        return write(() -> writer.suspend(group, AZ_REBALANCE));
    }

    @Override
    public Write<?> resumeRebalance(String group) {
        return write(() -> writer.resume(group, AZ_REBALANCE));
    }

    @Override
    public Write<?> terminate(String instanceId) {
        return write(() -> writer.terminate(instanceId));
    }

    private static String keyOf(Tag tag) {
        return switch (tag) {
            case CLAIM -> InstanceTags.CLAIMED_BY;
            case SUSPENSION -> InstanceTags.SUSPENDED_BY;
        };
    }

    private static <T> T read(Supplier<T> call) {
        try {
            return call.get();
        } catch (AwsException e) {
            throw e.retryable() ? ReadException.failed(e.getMessage()) : ReadException.rejected(e.getMessage());
        }
    }

    private static Write<?> write(Runnable call) {
        try {
            call.run();
            return Write.done(call);
        } catch (AwsException e) {
            boolean mayPass = e.retryable() || e.code().equals(UNKNOWN_INSTANCE);
            return Write.notDone(mayPass ? Write.Cause.FAILED : Write.Cause.REJECTED, e.getMessage());
        }
    }
}
