package dev.rollstream.kubernetes;

import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.NodeMarks;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a NodeRollout's marks look on a Node: all of a Node that they touch, and how to read and change it.
 *
 * <p>Each mark is an effect, and an annotation that names the rollout. A cordon or a shield that someone else had set
 * is adopted and noted as theirs, so that undoing leaves it.
 *
 * @param annotations those of the Node's annotations that are named here
 * @param drained whether it has the label {@link #DRAINED}
 */
public record NodeMarking(Map<String, String> annotations, boolean tainted, boolean cordoned, boolean drained) {
    public static final String TAINT = "rollstream.dev/outdated";
    public static final String OUTDATED_BY = "rollstream.dev/outdated-by";
    public static final String SCALE_DOWN_DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
    public static final String SHIELDED_BY = "rollstream.dev/shielded-by";
    public static final String WAS_SHIELDED = "rollstream.dev/was-shielded";
    public static final String DRAINED_BY = "rollstream.dev/drained-by";
    public static final String WAS_CORDONED = "rollstream.dev/was-cordoned";
    public static final String FOLLOWED_BY = "rollstream.dev/followed-by";
    public static final String DRAIN_BEGAN = "rollstream.dev/drain-began";
    public static final String DRAINED = "rollstream.dev/drained";
    public static final String PINNED_BY = "rollstream.dev/pinned-by";
    public static final String WAS_PINNED = "rollstream.dev/was-pinned";
    public static final String REFRESHED_BY = "rollstream.dev/refreshed-by";
    public static final String REFRESHED_AT = "rollstream.dev/refreshed-at";

    public static final String MARKED_AT = "rollstream.dev/marked-at";
    public static final NodeMarking NONE = new NodeMarking(Map.of(), false, false, false);

    private static final List<String> ANNOTATIONS = List.of(
            OUTDATED_BY,
            SCALE_DOWN_DISABLED,
            SHIELDED_BY,
            WAS_SHIELDED,
            DRAINED_BY,
            WAS_CORDONED,
            FOLLOWED_BY,
            DRAIN_BEGAN,
            NodeClaim.DO_NOT_DISRUPT,
            PINNED_BY,
            WAS_PINNED,
            REFRESHED_BY,
            REFRESHED_AT,
            MARKED_AT);
    private static final List<String> OWNERS =
            List.of(DRAINED_BY, SHIELDED_BY, OUTDATED_BY, PINNED_BY, FOLLOWED_BY, REFRESHED_BY);

    public NodeMarking {
        annotations = Map.copyOf(annotations);
    }

    public static NodeMarking of(Node node) {
        Map<String, String> annotations = new HashMap<>();
        ANNOTATIONS.forEach(name -> annotations.put(name, Marks.annotation(node, name)));
        annotations.values().removeIf(String::isEmpty);
        NodeSpec spec = specOf(node);
        return new NodeMarking(
                annotations,
                Reductions.each(spec.getTaints()).anyMatch(taint -> TAINT.equals(taint.getKey())),
                Objects.requireNonNullElse(spec.getUnschedulable(), false),
                Marks.label(node, DRAINED).equals("true"));
    }

    /** A mark whose effect someone has undone counts as {@code outdated}, so that the Node is still cleaned up. */
    public NodeMarks marksOf(RolloutKey rollout) {
        boolean shields = names(SHIELDED_BY, rollout);
        boolean drains = names(DRAINED_BY, rollout);
        boolean pins = names(PINNED_BY, rollout);
        boolean follows = names(FOLLOWED_BY, rollout);
        boolean undone = (shields && !shielded()) || (drains && !cordoned) || (pins && !pinned());
        return new NodeMarks(
                names(OUTDATED_BY, rollout) || undone,
                shields && shielded(),
                drains && cordoned,
                follows,
                drained && (drains || follows),
                pins && pinned(),
                names(REFRESHED_BY, rollout));
    }

    /** Whether anything of this rollout's is on the Node. */
    public boolean hasTraceOf(RolloutKey rollout) {
        return OWNERS.stream().anyMatch(owner -> names(owner, rollout));
    }

    /** The key of another rollout that is replacing the Node, or means to. */
    public Optional<String> otherOwner(RolloutKey rollout) {
        return other(rollout, DRAINED_BY, SHIELDED_BY, OUTDATED_BY, PINNED_BY);
    }

    /** The key of another rollout that drains its servers. One that only follows a cordon yields to one that replaces it. */
    public Optional<String> otherDrainer(RolloutKey rollout) {
        return names(DRAINED_BY, rollout) ? Optional.empty() : other(rollout, DRAINED_BY, FOLLOWED_BY);
    }

    public Optional<Instant> drainBegan() {
        return Reductions.time(annotations.getOrDefault(DRAIN_BEGAN, ""));
    }

    /** When the command was decided that last changed the marks. */
    public Optional<Instant> markedAt() {
        return Reductions.time(annotations.getOrDefault(MARKED_AT, ""));
    }

    /** With that time, which comes off with the last mark. */
    public NodeMarking markedAt(Instant decidedAt) {
        Map<String, String> next = new HashMap<>(annotations);
        next.put(MARKED_AT, decidedAt.toString());
        if (OWNERS.stream().noneMatch(next::containsKey)) {
            next.remove(MARKED_AT);
        }
        return new NodeMarking(next, tainted, cordoned, drained);
    }

    /** Whether the rollout drained the Node to replace it, and someone has uncordoned it, at or after this time. */
    public boolean isRefreshedSince(RolloutKey rollout, Instant time) {
        return (names(DRAINED_BY, rollout) && drained && !cordoned)
                || (names(REFRESHED_BY, rollout)
                        && Reductions.time(annotations.getOrDefault(REFRESHED_AT, ""))
                                .filter(at -> !at.isBefore(time))
                                .isPresent());
    }

    /** Whether someone other than a rollout has told Karpenter not to disrupt it. */
    public boolean isPinnedByOthers() {
        return pinned() && (!annotations.containsKey(PINNED_BY) || annotations.containsKey(WAS_PINNED));
    }

    /** With exactly these of the rollout's marks. */
    public NodeMarking with(RolloutKey rollout, NodeMarks marks, Instant now) {
        Map<String, String> next = new HashMap<>(annotations);
        boolean taint = tainted;
        if (marks.getOutdated()) {
            next.put(OUTDATED_BY, rollout.toString());
            taint = true;
        } else if (names(OUTDATED_BY, rollout) || !annotations.containsKey(OUTDATED_BY)) {
            next.remove(OUTDATED_BY);
            taint = false;
        }
        if (share(next, SHIELDED_BY, WAS_SHIELDED, rollout, shielded(), marks.getShielded())) {
            next.put(SCALE_DOWN_DISABLED, "true");
        } else if (shielded()) {
            next.remove(SCALE_DOWN_DISABLED);
        }
        boolean cordon = share(next, DRAINED_BY, WAS_CORDONED, rollout, cordoned, marks.getDraining());
        if (share(next, PINNED_BY, WAS_PINNED, rollout, pinned(), marks.getDoNotDisrupt())) {
            next.put(NodeClaim.DO_NOT_DISRUPT, "true");
        } else if (pinned()) {
            next.remove(NodeClaim.DO_NOT_DISRUPT);
        }
        note(next, FOLLOWED_BY, rollout, marks.getFollowing());
        note(next, REFRESHED_BY, rollout, marks.getRefreshed());
        stamp(next, DRAIN_BEGAN, next.containsKey(DRAINED_BY) || next.containsKey(FOLLOWED_BY), now);
        stamp(next, REFRESHED_AT, next.containsKey(REFRESHED_BY), now);
        boolean drains = marks.getDraining() || marks.getFollowing();
        boolean gaveUp = (names(DRAINED_BY, rollout) || names(FOLLOWED_BY, rollout)) && !next.containsKey(DRAINED_BY);
        return new NodeMarking(next, taint, cordon, drains ? marks.getDrained() : drained && !gaveUp);
    }

    /**
     * The JSON merge patch that makes this change to a Node's marks, or empty if it changes nothing. It carries
     * the Node's resourceVersion, and so fails with a conflict if the Node has changed since.
     */
    public static Optional<ObjectNode> mergePatch(Node node, UnaryOperator<NodeMarking> change) {
        NodeMarking before = of(node);
        NodeMarking after = change.apply(before);
        if (after.equals(before)) {
            return Optional.empty();
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ObjectNode annotations = patch.putObject("metadata")
                .put("resourceVersion", node.getMetadata().getResourceVersion())
                .putObject("annotations");
        ANNOTATIONS.stream()
                .filter(name -> !Objects.equals(before.annotations.get(name), after.annotations.get(name)))
                .forEach(name -> annotations.put(name, after.annotations.get(name)));
        if (after.drained != before.drained) {
            patch.withObject("/metadata/labels").put(DRAINED, after.drained ? "true" : null);
        }
        ObjectNode spec = patch.putObject("spec").put("unschedulable", after.cordoned);
        if (after.tainted != before.tainted) {
            ArrayNode taints = spec.putArray("taints");
            Reductions.each(specOf(node).getTaints())
                    .filter(taint -> !TAINT.equals(taint.getKey()))
                    .forEach(taint -> write(taint, taints.addObject()));
            if (after.tainted) {
                taints.addObject().put("key", TAINT).put("effect", "PreferNoSchedule");
            }
        }
        return Optional.of(patch);
    }

    /** Takes or gives up a switch that others may set too, and returns whether it is on afterwards. */
    private boolean share(
            Map<String, String> next, String owner, String theirs, RolloutKey rollout, boolean on, boolean wanted) {
        if (wanted) {
            if (!on) {
                next.remove(theirs);
            } else if (!annotations.containsKey(owner)) {
                next.put(theirs, "true");
            }
            next.put(owner, rollout.toString());
            return true;
        }
        if (!names(owner, rollout)) {
            return on;
        }
        next.remove(owner);
        return next.remove(theirs) != null && on;
    }

    private static void note(Map<String, String> next, String owner, RolloutKey rollout, boolean wanted) {
        if (wanted) {
            next.put(owner, rollout.toString());
        } else {
            next.remove(owner, rollout.toString());
        }
    }

    /** A time that is there stays, so that what is counted from it does not slide. */
    private static void stamp(Map<String, String> next, String name, boolean wanted, Instant now) {
        if (wanted) {
            next.putIfAbsent(name, now.truncatedTo(ChronoUnit.SECONDS).toString());
        } else {
            next.remove(name);
        }
    }

    private Optional<String> other(RolloutKey rollout, String... owners) {
        return Stream.of(owners)
                .flatMap(name -> Stream.ofNullable(annotations.get(name)))
                .filter(owner -> !owner.equals(rollout.toString()))
                .findFirst();
    }

    private boolean pinned() {
        return "true".equals(annotations.get(NodeClaim.DO_NOT_DISRUPT));
    }

    private boolean shielded() {
        return "true".equals(annotations.get(SCALE_DOWN_DISABLED));
    }

    private boolean names(String annotation, RolloutKey rollout) {
        return rollout.toString().equals(annotations.get(annotation));
    }

    private static void write(Taint taint, ObjectNode json) {
        json.put("key", taint.getKey())
                .put("value", taint.getValue())
                .put("effect", taint.getEffect())
                .put("timeAdded", taint.getTimeAdded())
                .removeNulls();
    }

    private static NodeSpec specOf(Node node) {
        return Objects.requireNonNullElseGet(node.getSpec(), NodeSpec::new);
    }
}
