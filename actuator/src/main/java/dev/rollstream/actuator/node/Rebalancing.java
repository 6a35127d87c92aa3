package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.Verdict;
import dev.rollstream.actuator.fleet.Write;
import java.util.List;
import java.util.Optional;

/**
 * Suspends and resumes AZRebalance, which would terminate an instance with its matches. A tag goes on before the
 * suspension and comes off after it, so that a crash between the two never leaves a suspension with no owner.
 */
record Rebalancing(Errand errand) {
    Verdict suspend(List<String> ids) {
        LiveRollout rollout = errand.rollout();
        return rollout.whyLeaveNoTrace()
                .orElseGet(() -> errand.withGroup(Verdict::refused, group -> {
                    if (!group.rebalanceSuspended()) {
                        return rollout.whyNotAdvance()
                                .or(() -> errand.whyNotOurTurn(group))
                                .orElseGet(() -> begin(group, ids));
                    }
                    if (tagged(group).isEmpty()) {
                        return errand.whyNotOurTurn(group)
                                .orElse(Verdict.unchanged(
                                        "found AZRebalance suspended by someone else, and left it so"));
                    }
                    List<Instance> untagged = untagged(group, ids);
                    String task = " the suspension of AZRebalance on " + Instance.names(untagged);
                    return untagged.isEmpty()
                            ? Verdict.unchanged("found AZRebalance suspended by this rollout already")
                            : Verdict.of(tag(untagged), "record" + task, "recorded" + task);
                }));
    }

    /** Needs no tag of ours: the instances that had one may all have gone, and the orchestrator remembers. */
    Verdict resume() {
        return errand.withGroup(
                Verdict::unchanged,
                group -> errand.foreignSuspension(group)
                        .or(() -> whyTooLate(group))
                        .orElseGet(() -> resume(group)));
    }

    /** A late command must not end the suspension of later work, whose tags may not show yet. */
    private Optional<Verdict> whyTooLate(Group group) {
        LiveRollout rollout = errand.rollout();
        if (rollout.state().getRecorded() != null && !rollout.isAtWork()) {
            return Optional.of(Verdict.refused("expected a rollout that is at work, and found that it has stood down"));
        }
        List<Instance> claimed = group.where(instance -> instance.isClaimedBy(rollout) && !instance.leaving());
        return claimed.isEmpty()
                ? Optional.empty()
                : Optional.of(Verdict.refused("expected no claimed instance, and found " + Instance.names(claimed)));
    }

    private Verdict begin(Group group, List<String> ids) {
        List<Instance> untagged = untagged(group, ids);
        if (untagged.isEmpty() && tagged(group).stream().allMatch(Instance::leaving)) {
            return Verdict.refused(
                    "expected an instance on which to record the suspension, and found " + group.describe(ids));
        }
        Write<?> write = tag(untagged);
        if (write instanceof Write.Done) {
            write = errand.cloud().suspendRebalance(group.name());
        }
        return Verdict.of(write, "suspend AZRebalance", "suspended AZRebalance in " + group.name());
    }

    private Verdict resume(Group group) {
        List<Instance> tagged = tagged(group);
        if (!group.rebalanceSuspended() && tagged.isEmpty()) {
            return Verdict.unchanged("found AZRebalance running already");
        }
        Write<?> write = group.rebalanceSuspended() ? errand.cloud().resumeRebalance(group.name()) : Write.done(group);
        if (write instanceof Write.Done) {
            write = errand.inBatches(
                    tagged,
                    batch -> errand.cloud()
                            .untag(batch, Cloud.Tag.SUSPENSION, errand.rollout().owner()));
        }
        return Verdict.of(write, "end the suspension of AZRebalance", "resumed AZRebalance in " + group.name());
    }

    private Write<?> tag(List<Instance> instances) {
        return errand.inBatches(
                instances,
                batch -> errand.cloud()
                        .tag(batch, Cloud.Tag.SUSPENSION, errand.rollout().owner()));
    }

    private List<Instance> tagged(Group group) {
        return group.where(instance -> instance.recordsSuspensionBy(errand.rollout()));
    }

    private static List<Instance> untagged(Group group, List<String> ids) {
        return group.among(ids).stream()
                .filter(instance -> instance.suspendedBy() == null && !instance.leaving())
                .toList();
    }
}
