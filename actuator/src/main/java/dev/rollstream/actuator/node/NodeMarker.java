package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Verdict;
import dev.rollstream.actuator.fleet.Write;
import dev.rollstream.schemas.avro.MarkNode;
import dev.rollstream.schemas.avro.NodeMarks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Taints, shields and cordons a Node, and undoes that. Kubelets write to Nodes all the time, so conflicts are retried. */
record NodeMarker(Errand errand) {
    private static final int MOST_ATTEMPTS = 4;

    Verdict mark(MarkNode order) {
        return attempt(order.getNode(), order.getMarks(), 1);
    }

    private Verdict attempt(String name, NodeMarks wanted, int attempts) {
        LiveNode node = errand.readNode(name).orElse(null);
        if (node == null) {
            return LiveNode.gone(name);
        }
        if (node.marks().equals(wanted)) {
            return Verdict.unchanged("found Node " + name + " " + describe(wanted) + " already");
        }
        Supplier<Verdict> write = () -> write(node, wanted, attempts);
        return whyNotMark(node, wanted).orElseGet(() -> cordons(node, wanted) ? ifClaimed(node, write) : write.get());
    }

    private Verdict write(LiveNode node, NodeMarks wanted, int attempts) {
        String name = node.name();
        Write<?> write = errand.cluster().markNode(errand.rollout().key(), node, wanted);
        if (write.endedIn(Write.Cause.CONFLICT) && attempts < MOST_ATTEMPTS) {
            return attempt(name, wanted, attempts + 1);
        }
        return write.endedIn(Write.Cause.GONE)
                ? LiveNode.gone(name)
                : Verdict.of(write, "mark Node " + name, "Node " + name + " is now " + describe(wanted));
    }

    /** Marks may always come off. A shield only protects, so a paused rollout may still put one on. */
    private Optional<Verdict> whyNotMark(LiveNode node, NodeMarks wanted) {
        boolean advances =
                cordons(node, wanted) || (wanted.getOutdated() && !node.marks().getOutdated());
        boolean shields = wanted.getShielded() && !node.marks().getShielded();
        if (!advances && !shields) {
            return Optional.empty();
        }
        LiveRollout rollout = errand.rollout();
        return (advances ? rollout.whyNotAdvance() : rollout.whyLeaveNoTrace())
                .or(() -> Optional.ofNullable(node.otherOwner())
                        .map(other -> Verdict.refused("expected no other rollout's marks on Node " + node.name()
                                + ", and found those of " + other)));
    }

    private Verdict ifClaimed(LiveNode node, Supplier<Verdict> next) {
        String id = node.instanceId();
        String expected = "expected the instance of Node " + node.name() + " to be claimed by this rollout, and found ";
        if (id == null) {
            return Verdict.refused(expected + "no EC2 instance as its provider");
        }
        return errand.withGroup(
                Verdict::refused,
                group -> group.instance(id)
                        .filter(instance -> instance.isClaimedBy(errand.rollout()))
                        .map(claimed -> next.get())
                        .orElseGet(() -> Verdict.refused(expected + group.describe(List.of(id)))));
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
        return words.isEmpty() ? "free of this rollout's marks" : String.join(" and ", words);
    }
}
