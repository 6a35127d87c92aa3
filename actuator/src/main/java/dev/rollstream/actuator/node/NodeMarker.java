package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.ApplyResult;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.schemas.avro.MarkNode;
import dev.rollstream.schemas.avro.NodeMarks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Taints, shields, cordons and labels a Node, and undoes that. Kubelets write to Nodes all the time, so conflicts are retried. */
record NodeMarker(NodeCommandContext context, Instant decidedAt, Instant now) {
    private static final int MOST_ATTEMPTS = 4;

    ApplyResult mark(MarkNode order) {
        return attempt(order.getNode(), order.getMarks(), 1);
    }

    private ApplyResult attempt(String name, NodeMarks wanted, int attempts) {
        LiveNode node = context.readNode(name).orElse(null);
        if (node == null) {
            return LiveNode.gone(name);
        }
        if (node.marks().equals(wanted)) {
            return ApplyResult.unchanged("found Node " + name + " " + describe(wanted) + " already");
        }
        Supplier<ApplyResult> write = () -> write(node, wanted, attempts);
        return node.whyTooLate(decidedAt, now)
                .or(() -> whyNotFollow(node, wanted))
                .or(() -> whyNotMark(node, wanted))
                .or(() -> whyNotCallDrained(node, wanted))
                .orElseGet(() ->
                        cordons(node, wanted) && !context.rollout().selects() ? ifClaimed(node, write) : write.get());
    }

    private ApplyResult write(LiveNode node, NodeMarks wanted, int attempts) {
        String name = node.name();
        WriteResult<?> write = context.cluster().markNode(context.rollout().key(), node, wanted, decidedAt);
        if (write.endedIn(WriteResult.Cause.CONFLICT) && attempts < MOST_ATTEMPTS) {
            return attempt(name, wanted, attempts + 1);
        }
        return write.endedIn(WriteResult.Cause.GONE)
                ? LiveNode.gone(name)
                : ApplyResult.of(write, "mark Node " + name, "Node " + name + " is now " + describe(wanted));
    }

    /** A late command would take this rollout's cordon for someone else's, and open the Node as it labelled it drained. */
    private static Optional<ApplyResult> whyNotFollow(LiveNode node, NodeMarks wanted) {
        return wanted.getFollowing() && !wanted.getDraining() && node.marks().getDraining()
                ? Optional.of(ApplyResult.refused(
                        "expected someone else's cordon on Node " + node.name() + ", and found this rollout's own"))
                : Optional.empty();
    }

    /** Marks may always come off. A shield only protects, so a paused rollout may still put one on. */
    private Optional<ApplyResult> whyNotMark(LiveNode node, NodeMarks wanted) {
        NodeMarks has = node.marks();
        boolean replaces = cordons(node, wanted) || (wanted.getOutdated() && !has.getOutdated());
        boolean follows = wanted.getFollowing() && !has.getFollowing();
        boolean shields =
                (wanted.getShielded() && !has.getShielded()) || (wanted.getDoNotDisrupt() && !has.getDoNotDisrupt());
        boolean notes = wanted.getRefreshed() && !has.getRefreshed();
        if (!replaces && !follows && !shields && !notes) {
            return Optional.empty();
        }
        LiveRollout rollout = context.rollout();
        String other = replaces || shields ? node.otherOwner() : follows ? node.otherDrainer() : null;
        return (replaces || follows ? rollout.whyNotAdvance() : rollout.whyLeaveNoTrace())
                .or(() -> rollout.whyNotSelected(node))
                .or(() -> Optional.ofNullable(other)
                        .map(owner -> ApplyResult.refused("expected no other rollout's marks on Node " + node.name()
                                + ", and found those of " + owner)))
                // A late command must not cordon a Node that has been drained and given back.
                .or(() ->
                        follows || (cordons(node, wanted) && has.getDrained()) ? node.whyNotClosed() : Optional.empty())
                // Nor one that is on its way out, whose place in maxUnavailable another may have by now.
                .or(() -> cordons(node, wanted) && rollout.selects() ? node.whyNotStaying() : Optional.empty());
    }

    /** Someone may switch the machine off on this label's word, so its pods are read live, after the Node was seen closed. */
    private Optional<ApplyResult> whyNotCallDrained(LiveNode node, NodeMarks wanted) {
        if (!wanted.getDrained() || node.marks().getDrained()) {
            return Optional.empty();
        }
        return node.whyNotDrainServers()
                .or(() -> NodePod.whyNotClearOf(
                        NodePod.Role.GAME_SERVER, node.name(), context.cluster().readPods(node.name())));
    }

    private ApplyResult ifClaimed(LiveNode node, Supplier<ApplyResult> next) {
        String id = node.instanceId();
        String expected = "expected the instance of Node " + node.name() + " to be claimed by this rollout, and found ";
        if (id == null) {
            return ApplyResult.refused(expected + "no EC2 instance as its provider");
        }
        return context.withGroup(
                ApplyResult::refused,
                group -> group.instance(id)
                        .filter(instance -> instance.isClaimedBy(context.rollout()))
                        .map(claimed -> next.get())
                        .orElseGet(() -> ApplyResult.refused(expected + group.describe(List.of(id)))));
    }

    private static boolean cordons(LiveNode node, NodeMarks wanted) {
        return wanted.getDraining() && !node.marks().getDraining();
    }

    private static String describe(NodeMarks marks) {
        List<String> words = new ArrayList<>();
        if (marks.getOutdated()) {
            words.add("tainted as outdated");
        }
        if (marks.getShielded()) {
            words.add("shielded from scale-down");
        }
        if (marks.getDraining()) {
            words.add("cordoned");
        }
        if (marks.getDoNotDisrupt()) {
            words.add("shielded from Karpenter");
        }
        if (marks.getFollowing()) {
            words.add("followed");
        }
        if (marks.getDrained()) {
            words.add("labelled as drained");
        }
        if (marks.getRefreshed()) {
            words.add("noted as refreshed");
        }
        return words.isEmpty() ? "free of this rollout's marks" : String.join(" and ", words);
    }
}
