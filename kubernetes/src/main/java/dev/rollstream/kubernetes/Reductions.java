package dev.rollstream.kubernetes;

import dev.rollstream.schemas.avro.AutoscalerSpec;
import dev.rollstream.schemas.avro.FleetRolloutState;
import dev.rollstream.schemas.avro.NodeRolloutState;
import dev.rollstream.schemas.avro.NodeState;
import dev.rollstream.schemas.avro.PodState;
import dev.rollstream.schemas.avro.RecordedStatus;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reduces an object to what decisions need. Whatever an object holds, none of these throws, and the result is small:
 * it goes into Kafka's records, and into a summary that must fit one. Text that the API server does not bound is cut.
 */
public final class Reductions {
    static final int MAX_IMAGES = 8;
    private static final int MAX_LABELS = 64;
    static final int LONGEST_IMAGE = 255;
    /** As long as a label's value may be. No true revision, hash, uid or reason is longer. */
    private static final int LONGEST_WORD = 63;

    private Reductions() {}

    /** With the last usable spec in place of one that cannot be used, if it has had one. */
    public static FleetRolloutState fleetRollout(FleetRollout rollout) {
        FleetRolloutState written = asWritten(rollout);
        if (written.getProblem() == null) {
            written.setOutline(TemplateSummaries.of(rollout));
        }
        FleetRollout inForce = inForce(rollout, written);
        if (inForce.spec().equals(rollout.spec())) {
            return written;
        }
        FleetRolloutState state = asWritten(inForce);
        state.setRevision(UsableSpec.keptRevision(rollout));
        state.setEditProblem(written.getProblem());
        return state;
    }

    /** The rollout with the spec that is in force. Its template may be only a part of the true one. */
    static FleetRollout inForce(FleetRollout rollout) {
        return inForce(rollout, asWritten(rollout));
    }

    private static FleetRollout inForce(FleetRollout rollout, FleetRolloutState written) {
        return written.getProblem() == null
                ? rollout
                : UsableSpec.recalled(rollout)
                        .filter(earlier -> asWritten(earlier).getProblem() == null)
                        .orElse(rollout);
    }

    private static FleetRolloutState asWritten(FleetRollout rollout) {
        var spec = new SpecReader(rollout);
        var scaling = new AutoscalerReader(rollout);
        var release = new ReleaseReader(rollout);
        var overflow = new OverflowReader(rollout);
        return FleetRolloutState.newBuilder()
                .setGeneration(rollout.generation())
                .setRevision(Revisions.of(rollout.template()))
                .setImages(images(rollout.template()))
                .setReplicas(spec.replicas)
                .setAutoscaler(UsableSpec.givesNoSize(rollout) ? new AutoscalerSpec(List.of()) : scaling.autoscaler())
                .setRecreate(spec.recreate)
                .setMaxSurge(spec.maxSurge)
                .setMaxUnavailable(spec.maxUnavailable)
                .setMinReadySeconds(spec.minReadySeconds)
                .setRules(release.rules)
                .setRevisionHistoryLimit(release.revisionHistoryLimit)
                .setSettings(Revisions.of(rollout.writtenSettings()))
                .setOverflow(overflow.marks)
                .setClaimed(rollout.hasFinalizer(Marks.CLEANUP))
                .setDeleting(rollout.isMarkedForDeletion())
                .setRecorded(recorded(rollout))
                .setLabels(labels(rollout))
                .setProblem(spec.problem()
                        .or(scaling::problem)
                        .or(release::problem)
                        .or(overflow::problem)
                        .orElse(null))
                .build();
    }

    public static NodeRolloutState nodeRollout(NodeRollout rollout) {
        NodeRolloutState state = NodeCheckpoint.applied(rollout, new NodeSpecReader(rollout).state());
        state.setLabels(labels(rollout));
        return state;
    }

    private static Map<String, String> labels(TreeResource rollout) {
        Map<String, String> first = new TreeMap<>();
        Objects.requireNonNullElse(rollout.getMetadata().getLabels(), Map.<String, String>of()).entrySet().stream()
                .filter(label -> !OrderLabels.isKey(label.getKey()))
                .sorted(Map.Entry.comparingByKey())
                .limit(MAX_LABELS)
                .forEach(label -> first.put(label.getKey(), word(Objects.toString(label.getValue(), ""))));
        return first;
    }

    public static SetState set(GameServerSet set) {
        return new SetState(
                set.generation(),
                Marks.label(set, Marks.REVISION),
                set.replicas(),
                word(Marks.annotation(set, Marks.SETTINGS)),
                set.isMarkedForDeletion(),
                set.isMarkedForDeletion() && set.hasFinalizer(Marks.CLEANUP) && !set.hasFinalizer("orphan"),
                templateLabels(set),
                TemplateSummaries.of(set));
    }

    private static Map<String, String> templateLabels(GameServerSet set) {
        Map<String, String> labels = new TreeMap<>();
        Objects.requireNonNullElse(set.getMetadata().getLabels(), Map.<String, String>of()).keySet().stream()
                .filter(name -> !name.startsWith("rollstream.dev/") && !name.equals(Marks.FLEET))
                .sorted()
                .limit(MAX_LABELS)
                .forEach(name -> labels.put(name, word(Marks.label(set, name))));
        return labels;
    }

    public static ServerState server(GameServer server) {
        String setUid = each(server.getMetadata().getOwnerReferences())
                .filter(owner -> "GameServerSet".equals(owner.getKind()))
                .findFirst()
                .map(OwnerReference::getUid)
                .map(Reductions::word)
                .orElse(null);
        boolean accepting = !Marks.label(server, Marks.ACCEPTING).equals("false");
        return new ServerState(
                Marks.label(server, Marks.REVISION),
                phase(server),
                setUid,
                Marks.annotation(server, Marks.OVERFLOW).equals("true"),
                !Marks.annotation(server, Marks.DISPLACED).isEmpty(),
                phase(server) == ServerPhase.FAILED && server.nodeName().isEmpty(),
                accepting,
                SlotReader.of(server),
                false,
                Notices.of(server),
                // Of an open server, each new stamp would be an event that nothing needs.
                accepting
                        ? 0L
                        : time(Marks.annotation(server, Marks.LAST_ALLOCATED))
                                .map(Instant::toEpochMilli)
                                .orElse(0L));
    }

    public static PodState pod(Pod pod) {
        return PodReader.state(pod);
    }

    /** Empty until the pod is bound to a node. */
    public static String nodeName(Pod pod) {
        return pod.getSpec() == null
                ? ""
                : Objects.requireNonNullElse(pod.getSpec().getNodeName(), "");
    }

    public static NodeState node(Node node) {
        return new NodeState(node.getStatus() != null
                && each(node.getStatus().getConditions())
                        .anyMatch(condition ->
                                "Ready".equals(condition.getType()) && "True".equals(condition.getStatus())));
    }

    static ServerPhase phase(GameServer server) {
        if (server.isMarkedForDeletion()) {
            boolean held = Marks.AGONES_FINALIZERS.stream().anyMatch(server::hasFinalizer);
            return held ? ServerPhase.DELETING : ServerPhase.FINALIZED;
        }
        return switch (server.state()) {
            case "", "PortAllocation", "Creating", "Starting" -> ServerPhase.STARTING;
            case "Scheduled", "RequestReady" -> ServerPhase.BOOTING;
            case "Ready" -> ServerPhase.READY;
            case "Reserved" -> ServerPhase.RESERVED;
            case "Allocated" -> ServerPhase.ALLOCATED;
            case "Unhealthy", "Error" -> ServerPhase.FAILED;
            case "Shutdown" -> ServerPhase.SHUTDOWN;
            default -> ServerPhase.UNKNOWN;
        };
    }

    static List<String> images(JsonNode template) {
        return template.at("/spec/template/spec/containers")
                .valueStream()
                .flatMap(container -> container.path("image").stringValueOpt().stream())
                .limit(MAX_IMAGES)
                .map(image -> cut(image, LONGEST_IMAGE))
                .toList();
    }

    /** Null unless the status, or else the checkpoint, has what a rollout resumes from. */
    private static @Nullable RecordedStatus recorded(FleetRollout rollout) {
        JsonNode status = rollout.recorded();
        String target = status.path("targetRevision").stringValue("");
        Optional<Instant> updatedAt =
                rollout.hasStatus() ? time(status.path("updatedAt").stringValue("")) : Optional.of(Instant.EPOCH);
        Optional<Instant> startedAt = time(status.path("startedAt").stringValue(""));
        if (target.isEmpty() || updatedAt.isEmpty() || startedAt.isEmpty()) {
            return null;
        }
        return new RecordedStatus(
                updatedAt.get(),
                word(target),
                status.path("stableRevision")
                        .stringValueOpt()
                        .map(Reductions::word)
                        .orElse(null),
                startedAt.get(),
                status.path("readyAtStart").intValue(0),
                status.path("roomAtStart").intValue(0),
                status.path("lowestReady").intValue(0),
                rollout.hasStatus() || status.has("desired")
                        ? Math.max(0, status.path("desired").intValue(0))
                        : -1,
                RecordedRelease.of(status),
                !rollout.hasStatus() && Checkpoint.isCopied(rollout));
    }

    static String word(String text) {
        return cut(text, LONGEST_WORD);
    }

    static String cut(String text, int longest) {
        return text.length() <= longest ? text : text.substring(0, longest - 3) + "...";
    }

    /** The year must have four digits, as in RFC 3339: a far one would not fit a timestamp in milliseconds. */
    static Optional<Instant> time(String text) {
        try {
            return text.indexOf('-') == 4
                    ? Optional.of(Instant.parse(text).truncatedTo(ChronoUnit.MILLIS))
                    : Optional.empty();
        } catch (DateTimeParseException notATime) {
            return Optional.empty();
        }
    }

    static <T> Stream<T> each(@Nullable List<T> items) {
        return items == null ? Stream.empty() : items.stream();
    }
}
