package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.node.NodeAction.GroupDeed;
import dev.rollstream.orchestrator.node.NodeAction.NodeDeed;
import dev.rollstream.orchestrator.plan.Step;
import dev.rollstream.orchestrator.view.Group;
import dev.rollstream.orchestrator.view.Host;
import dev.rollstream.orchestrator.view.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Brings what a rollout has left on Nodes and in the group to what it should be now, which in the end is nothing. */
record Traces(Survey survey) {
    private static final int NODES_AT_A_TIME = 20;

    /** Marks the Nodes of the instances that stay, cordons first, and clears away the Nodes of those that have gone. */
    List<Step> onNodes(Function<Instance, Host.Marks> wanted) {
        List<Step> steps = new ArrayList<>();
        for (Instance instance : survey.group().instances()) {
            Host host = instance.host();
            if (host != null && instance.dead() && host.isMarked()) {
                steps.add(delete(host));
            } else if (host != null && !instance.isLeaving()) {
                Host.Marks marks = wanted.apply(instance);
                mark(host, marks).ifPresent(step -> steps.add(marks.draining() ? 0 : steps.size(), step));
            }
        }
        for (Group.Stray stray : survey.group().strays()) {
            (stray.running() ? mark(stray.host(), Host.Marks.NONE) : Optional.of(delete(stray.host())))
                    .ifPresent(steps::add);
        }
        return steps.subList(0, Math.min(steps.size(), NODES_AT_A_TIME));
    }

    /** Shields the unmarked Nodes of these instances, and changes no other mark. */
    List<Step> shields(Predicate<Instance> wanted) {
        return survey.staying()
                .filter(wanted)
                .map(Instance::host)
                .filter(host -> host != null && !host.isMarked())
                .flatMap(host -> mark(host, new Host.Marks(false, true, false)).stream())
                .toList();
    }

    /** An instance that dies in Standby stays listed, and only a termination takes it off. */
    List<Step> onTheDead() {
        return survey.group().instances().stream()
                .filter(instance -> instance.dead() && instance.isInStandby() && survey.isOurs(instance))
                .map(instance -> new Step(
                        new NodeAction.Terminate(instance.id(), null, false), instance.id() + " has died in Standby"))
                .toList();
    }

    /** The tag that records the suspension must be on an instance that will outlast the outdated ones. */
    Optional<Step> suspension() {
        List<Instance> listed =
                survey.staying().filter(instance -> instance.launchedAt() != 0).toList();
        if (!survey.group().rebalanceSuspended() && !listed.isEmpty()) {
            return Optional.of(new Step(
                    NodeAction.OnGroup.of(GroupDeed.SUSPEND_REBALANCE, listed),
                    "AZRebalance could terminate a node with a match"));
        }
        List<Instance> lasting = listed.stream()
                .filter(instance -> !survey.isOutdated(instance) && !survey.isOurs(instance))
                .toList();
        boolean unrecorded = listed.stream().anyMatch(this::isTagged)
                && !lasting.isEmpty()
                && lasting.stream().noneMatch(this::isTagged);
        return unrecorded
                ? Optional.of(new Step(
                        NodeAction.OnGroup.of(GroupDeed.SUSPEND_REBALANCE, lasting),
                        "the record of the suspension must outlast the outdated instances"))
                : Optional.empty();
    }

    Optional<Step> resumption() {
        return survey.run().suspended()
                ? Optional.of(new Step(
                        NodeAction.OnGroup.of(GroupDeed.RESUME_REBALANCE, List.of()), "no instance is being replaced"))
                : Optional.empty();
    }

    /** An instance that is on its way out, and whose Node is yet to be deleted, or that has died in our Standby. */
    Optional<Instance> stillLeaving() {
        return survey.group().instances().stream()
                .filter(Instance::isLeaving)
                .filter(instance -> (instance.host() != null && instance.host().isMarked())
                        || (instance.isInOrEnteringStandby() && survey.isOurs(instance)))
                .findFirst();
    }

    private boolean isTagged(Instance instance) {
        return survey.self().equals(instance.suspendedBy());
    }

    /** Servers are restored while their Node still has a mark, since that is how it is found again. */
    private static Optional<Step> mark(Host host, Host.Marks wanted) {
        if (!wanted.draining() && host.isMarked() && host.marked() > 0) {
            return Optional.of(new Step(
                    new NodeAction.OnNode(NodeDeed.RESTORE_SERVERS, host.name(), host.marked()),
                    host.name() + " is no longer being drained"));
        }
        if (wanted.equals(host.marks())) {
            return Optional.empty();
        }
        return Optional.of(new Step(new NodeAction.SetMarks(host.name(), wanted), why(host.name(), wanted)));
    }

    private static String why(String node, Host.Marks marks) {
        if (marks.draining()) {
            return node + " is to be drained";
        } else if (marks.outdated()) {
            return node + " is outdated, so new pods should go elsewhere";
        }
        return marks.shielded()
                ? node + " is a replacement, and cluster-autoscaler must not take it for idle"
                : node + " needs no mark any more";
    }

    private static Step delete(Host host) {
        return new Step(
                new NodeAction.OnNode(NodeDeed.DELETE, host.name(), 0),
                "the instance of " + host.name() + " has been terminated");
    }
}
