package dev.rollstream.actuator.node;

import dev.rollstream.actuator.fleet.ApplyResult;
import dev.rollstream.kubernetes.ReducedNode;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.NodeMarks;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Node, as one rollout sees it.
 *
 * @param instanceId null unless its provider is an EC2 instance
 * @param marks the rollout's marks. One that someone has undone, as by uncordoning the Node, shows as outdated
 * @param markedAt when the command was decided that last changed any rollout's marks
 * @param otherOwner the key of another rollout that is replacing it, or means to
 * @param otherDrainer the key of another rollout that drains its servers
 * @param closed whether anyone has cordoned it, or is removing it
 * @param leaving whether it is being deleted, or is tainted for removal
 */
public record LiveNode(
        String name,
        String uid,
        long version,
        @Nullable String instanceId,
        NodeMarks marks,
        @Nullable Instant markedAt,
        @Nullable String otherOwner,
        @Nullable String otherDrainer,
        boolean closed,
        boolean leaving,
        Map<String, String> labels) {
    public static LiveNode of(RolloutKey rollout, ReducedNode node, String uid, long version) {
        return new LiveNode(
                node.name(),
                uid,
                version,
                node.instanceId().isEmpty() ? null : node.instanceId(),
                node.marking().marksOf(rollout),
                node.marking().markedAt().orElse(null),
                node.marking().otherOwner(rollout).orElse(null),
                node.marking().otherDrainer(rollout).orElse(null),
                node.isClosed(),
                node.isBeingRemoved(),
                node.labels());
    }

    boolean isMarked() {
        return marks.getOutdated() || marks.getShielded() || marks.getDraining();
    }

    Optional<ApplyResult> whyNotDrain() {
        return marks.getDraining()
                ? Optional.empty()
                : Optional.of(ApplyResult.refused(
                        "expected Node " + name + " to be cordoned by this rollout, and found that it is not"));
    }

    /** Its servers are drained under someone else's cordon too, but no other pod is. */
    Optional<ApplyResult> whyNotDrainServers() {
        return marks.getFollowing() ? whyNotClosed() : whyNotDrain();
    }

    Optional<ApplyResult> whyNotClosed() {
        return closed
                ? Optional.empty()
                : Optional.of(ApplyResult.refused(
                        "expected Node " + name + " to be cordoned or tainted for removal, and found it open"));
    }

    /** A time that has not come yet is from a wrong clock, and would hold the Node until then. */
    Optional<ApplyResult> whyTooLate(Instant decidedAt, Instant now) {
        return markedAt != null && markedAt.isAfter(decidedAt) && !markedAt.isAfter(now)
                ? Optional.of(ApplyResult.refused("expected the marks on Node " + name
                        + " to be older than this command, and found some that were decided later"))
                : Optional.empty();
    }

    Optional<ApplyResult> whyNotStaying() {
        return leaving
                ? Optional.of(ApplyResult.refused("expected Node " + name + " to stay, and found it being removed"))
                : Optional.empty();
    }

    static ApplyResult gone(String name) {
        return ApplyResult.unchanged("found Node " + name + " gone");
    }
}
