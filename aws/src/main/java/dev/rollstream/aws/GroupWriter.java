package dev.rollstream.aws;

import java.util.List;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Every change that rollstream makes in AWS. None sets desired capacity. Each may throw {@link AwsException}. */
public final class GroupWriter {
    private final AwsClients aws;

    public GroupWriter(AwsClients aws) {
        this.aws = aws;
    }

    public void tag(List<String> instanceIds, String key, String value) {
        aws.ec2(
                "CreateTags",
                client -> client.createTags(
                        request -> request.resources(instanceIds).tags(tag(key, value))));
    }

    /** A tag that has another value stays. */
    public void untag(List<String> instanceIds, String key, String value) {
        aws.ec2(
                "DeleteTags",
                client -> client.deleteTags(
                        request -> request.resources(instanceIds).tags(tag(key, value))));
    }

    public void enterStandby(String group, List<String> instanceIds) {
        aws.autoScaling(
                "EnterStandby",
                client -> client.enterStandby(request -> request.autoScalingGroupName(group)
                        .instanceIds(instanceIds)
                        .shouldDecrementDesiredCapacity(false)));
    }

    public void exitStandby(String group, List<String> instanceIds) {
        aws.autoScaling(
                "ExitStandby",
                client -> client.exitStandby(
                        request -> request.autoScalingGroupName(group).instanceIds(instanceIds)));
    }

    public void suspend(String group, String process) {
        aws.autoScaling(
                "SuspendProcesses",
                client -> client.suspendProcesses(
                        request -> request.autoScalingGroupName(group).scalingProcesses(process)));
    }

    public void resume(String group, String process) {
        aws.autoScaling(
                "ResumeProcesses",
                client -> client.resumeProcesses(
                        request -> request.autoScalingGroupName(group).scalingProcesses(process)));
    }

    public void terminate(String instanceId) {
        aws.autoScaling(
                "TerminateInstanceInAutoScalingGroup",
                client -> client.terminateInstanceInAutoScalingGroup(
                        request -> request.instanceId(instanceId).shouldDecrementDesiredCapacity(false)));
    }

    /** Whether a termination is over: EC2 shows it so, or has forgotten the instance. Shutting down is not enough. */
    public boolean hasTerminated(String instanceId) {
        Filter filter = Filter.builder().name("instance-id").values(instanceId).build();
        return aws.ec2(
                "DescribeInstances",
                client -> client.describeInstancesPaginator(request -> request.filters(filter)).reservations().stream()
                        .flatMap(reservation -> reservation.instances().stream())
                        .filter(instance -> instanceId.equals(instance.instanceId()))
                        .allMatch(instance ->
                                instance.state() != null && instance.state().name() == InstanceStateName.TERMINATED));
    }

    private static Tag tag(String key, String value) {
        return Tag.builder().key(key).value(value).build();
    }
}
