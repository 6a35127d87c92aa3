package dev.rollstream.kubernetes;

import dev.rollstream.schemas.avro.FleetRolloutState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a FleetRollout must not forget, as an annotation. A restore from a backup keeps the annotations, and so the
 * orders, but drops the status, which says which of them were dealt with and which build was rejected.
 *
 * <p>It has those fields of the status that change only at a turn of a release, and the {@link UsableSpec}.
 *
 * @param annotated the annotation as it is now, or empty
 * @param usableSpec missing if the rollout has never had one
 */
public record Checkpoint(String namespace, String name, String annotated, JsonNode usableSpec) {
    public static final String ANNOTATION = "rollstream.dev/checkpoint";
    public static final Checkpoint NONE = new Checkpoint("", "", "", MissingNode.getInstance());

    private static final List<String> OF_STATUS =
            List.of("targetRevision", "stableRevision", "startedAt", "readyAtStart", "roomAtStart", "release");
    private static final List<String> OF_RELEASE = List.of(
            "lastOrder", "pausedBy", "rollback", "steps", "step", "skippedSteps", "awaitingChecks", "kept", "wave");
    private static final List<String> OF_KEPT = List.of("protocol", "revision", "keptAt", "closedBecause");

    /** {@code state} is the rollout's {@link Reductions#fleetRollout}. */
    public static Checkpoint of(FleetRollout rollout, FleetRolloutState state) {
        boolean usable = state.getProblem() == null && state.getEditProblem() == null;
        return new Checkpoint(
                rollout.getMetadata().getNamespace(),
                rollout.getMetadata().getName(),
                Marks.annotation(rollout, ANNOTATION),
                usable ? UsableSpec.copyOf(rollout, state) : UsableSpec.keptOn(rollout));
    }

    /** The annotation that goes with a new status. Empty if the rollout has it already. */
    public Optional<String> changeFor(ObjectNode status) {
        ObjectNode next =
                status.deepCopy().retain(OF_STATUS).put("namespace", namespace).put("name", name);
        if (next.path("release") instanceof ObjectNode release) {
            release.retain(OF_RELEASE);
            for (JsonNode kept : release.path("kept")) {
                if (kept instanceof ObjectNode fields) {
                    fields.retain(OF_KEPT);
                }
            }
            if (release.path("wave") instanceof ObjectNode wave) {
                wave.retain("waiting");
            }
            release.remove(Stream.of("kept", "skippedSteps")
                    .filter(list -> release.path(list).isEmpty())
                    .toList());
        }
        if (usableSpec.isObject()) {
            next.set(UsableSpec.FIELD, usableSpec);
        }
        // Any other size can be worked out again, and would change the annotation with every player.
        if (usableSpec.has("givesNoSize")) {
            status.optional("desired").ifPresent(desired -> next.set("desired", desired));
        }
        return Optional.of(Revisions.SORTED.writeValueAsString(next)).filter(text -> !text.equals(annotated));
    }

    /** Adds the last usable spec to a new status. */
    public ObjectNode completing(ObjectNode status) {
        return usableSpec.isObject()
                ? status.set(UsableSpec.FIELD, UsableSpec.withHashedEndpoints(usableSpec))
                : status;
    }

    @Override
    public String toString() {
        return "the checkpoint of " + name;
    }

    /** Whether it was written in another namespace. Velero labels what it moves, whose sets may be yet to come. */
    static boolean isCopied(FleetRollout rollout) {
        String namespace = rollout.getMetadata().getNamespace();
        return annotated(rollout)
                        .path("namespace")
                        .stringValueOpt()
                        .filter(written -> !written.equals(namespace))
                        .isPresent()
                && Marks.label(rollout, "velero.io/restore-name").isEmpty();
    }

    /** Missing unless the rollout has one of its own: a copy of its manifest under another name has no such past. */
    static JsonNode annotated(TreeResource rollout) {
        try {
            JsonNode checkpoint = JsonMapper.shared().readTree(Marks.annotation(rollout, ANNOTATION));
            boolean own = checkpoint
                    .path("name")
                    .stringValue("")
                    .equals(rollout.getMetadata().getName());
            return own ? checkpoint : MissingNode.getInstance();
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }
}
