package dev.rollstream.aws;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.Instance;
import software.amazon.awssdk.services.autoscaling.model.SuspendedProcess;
import software.amazon.awssdk.services.autoscaling.model.TagDescription;
import software.amazon.awssdk.services.ec2.model.Filter;

/** Reads groups from AWS, all of them together: three calls, unless there is more than a page of something. */
public final class GroupReader implements GroupSource {
    /** A larger group's state would come near the size limit of a Kafka record. */
    public static final int MAX_INSTANCES = 2_000;

    private static final int GROUPS_PER_CALL = 50;
    private static final int VALUES_PER_FILTER = 200;
    private static final int INSTANCES_PER_PAGE = 1_000;
    private static final String NODE_GROUP_TAG = "eks:nodegroup-name";

    private final AwsClients aws;

    public GroupReader(AwsClients aws) {
        this.aws = aws;
    }

    public GroupReading read(String name) {
        return Objects.requireNonNull(read(List.of(name)).get(name));
    }

    @Override
    public Map<String, GroupReading> read(Collection<String> names) {
        Map<String, GroupReading> readings = new TreeMap<>();
        names.forEach(name -> readings.put(name, new GroupReading.Missing()));
        Map<String, AutoScalingGroup> groups = new HashMap<>();
        for (AutoScalingGroup group : describe(names)) {
            if (members(group).size() > MAX_INSTANCES) {
                readings.put(group.autoScalingGroupName(), new GroupReading.TooLarge());
            } else {
                groups.put(group.autoScalingGroupName(), group);
            }
        }
        Map<String, Machine> machines = machines(groups.values().stream()
                .flatMap(group -> members(group).stream())
                .map(Instance::instanceId)
                .toList());
        // Templates come last, so that no instance is newer than the version that it is compared with.
        var templates = new Templates(
                aws,
                groups.values().stream()
                        .flatMap(group -> new LaunchPlan(group).templates().stream())
                        .toList());
        groups.forEach((name, group) -> readings.put(name, reduce(group, machines, templates)));
        return readings;
    }

    @Override
    public Set<String> running(Collection<String> instanceIds) {
        Map<String, Machine> machines = machines(instanceIds);
        return instanceIds.stream()
                .filter(id -> machines.get(id) != null && !machines.get(id).dead())
                .collect(Collectors.toUnmodifiableSet());
    }

    private List<AutoScalingGroup> describe(Collection<String> names) {
        return Batches.of(names, GROUPS_PER_CALL).stream()
                .flatMap(batch -> aws
                        .autoScaling(
                                "DescribeAutoScalingGroups",
                                client -> client
                                        .describeAutoScalingGroupsPaginator(
                                                request -> request.autoScalingGroupNames(batch))
                                        .autoScalingGroups()
                                        .stream()
                                        .toList())
                        .stream())
                .toList();
    }

    /** By a filter, since one unknown id in a list of ids fails the call whole. */
    private Map<String, Machine> machines(Collection<String> ids) {
        Map<String, Machine> machines = new HashMap<>();
        for (List<String> batch : Batches.of(ids, VALUES_PER_FILTER)) {
            Filter filter = Filter.builder().name("instance-id").values(batch).build();
            aws.ec2(
                            "DescribeInstances",
                            client -> client
                                    .describeInstancesPaginator(
                                            request -> request.filters(filter).maxResults(INSTANCES_PER_PAGE))
                                    .reservations()
                                    .stream()
                                    .flatMap(reservation -> reservation.instances().stream())
                                    .toList())
                    .forEach(instance -> machines.put(instance.instanceId(), Machine.of(instance)));
        }
        return machines;
    }

    private static Group reduce(AutoScalingGroup group, Map<String, Machine> machines, Templates templates) {
        var plan = new LaunchPlan(group);
        String templateProblem = plan.templates().stream()
                .flatMap(template -> templates.problemWith(template).stream())
                .findFirst()
                .orElse(null);
        List<GroupInstance> instances = members(group).stream()
                .sorted(Comparator.comparing(Instance::instanceId))
                .map(instance -> {
                    Machine machine = machines.getOrDefault(instance.instanceId(), Machine.UNLISTED);
                    String launchedFrom = LaunchPlan.launchedFrom(instance, machine, templates);
                    return new GroupInstance(
                            instance.instanceId(),
                            Objects.requireNonNullElse(instance.availabilityZone(), ""),
                            lifecycle(instance),
                            plan.weight(instance),
                            launchedFrom,
                            templateProblem == null ? plan.wanted(instance, templates) : List.of(launchedFrom),
                            machine.launchedAt(),
                            machine.dead(),
                            machine.tags().get(InstanceTags.CLAIMED_BY),
                            machine.tags().get(InstanceTags.SUSPENDED_BY));
                })
                .toList();
        return new Group(
                group.autoScalingGroupName(),
                Objects.requireNonNullElse(group.desiredCapacity(), 0),
                Objects.requireNonNullElse(group.minSize(), 0),
                Objects.requireNonNullElse(group.maxSize(), 0),
                group.suspendedProcesses().stream()
                        .map(SuspendedProcess::processName)
                        .collect(Collectors.toSet()),
                managedBy(group),
                templateProblem,
                instances);
    }

    private static @Nullable String managedBy(AutoScalingGroup group) {
        return group.tags().stream()
                .filter(tag -> NODE_GROUP_TAG.equals(tag.key()))
                .findFirst()
                .map(TagDescription::value)
                .orElse(null);
    }

    private static List<Instance> members(AutoScalingGroup group) {
        return group.instances().stream()
                .filter(instance -> !lifecycle(instance).startsWith("Warmed"))
                .toList();
    }

    private static String lifecycle(Instance instance) {
        return Objects.requireNonNullElse(instance.lifecycleStateAsString(), "");
    }
}
