package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.ObjectNames;
import dev.rollstream.actuator.fleet.ServerMarks;
import dev.rollstream.actuator.fleet.StableMark;
import dev.rollstream.actuator.fleet.StoredTemplate;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.HistoryMarks;
import dev.rollstream.kubernetes.Marks;
import dev.rollstream.kubernetes.Revisions;
import dev.rollstream.schemas.avro.RollbackCause;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects that the actuator creates, and the parts that it copies from a spec. None has an owner reference. */
final class Manifests {
    /**
     * What a set copies from the spec. It never gets allocationOverflow: Agones would count the overflow from one cache
     * and take the servers from another, and panic if they had been orphaned in between.
     */
    private static final List<String> SETTINGS = List.of("scheduling", "priorities");

    private Manifests() {}

    static ObjectNode shutdown() {
        return Request.object().set("status", Request.object().put("state", "Shutdown"));
    }

    static ObjectNode marks(ServerMarks marks) {
        ObjectNode patch = Request.object();
        marks.labels()
                .forEach((name, value) -> patch.withObject("/metadata/labels").put(name, value));
        marks.annotations()
                .forEach((name, value) ->
                        patch.withObject("/metadata/annotations").put(name, value));
        return patch;
    }

    static ObjectNode set(
            FleetRollout rollout, String name, String revision, SetRequests.ReleasedTemplate released, int replicas) {
        JsonNode template = released.json();
        String fleet = rollout.getMetadata().getName();
        ObjectNode set = Request.object().put("apiVersion", "agones.dev/v1").put("kind", "GameServerSet");
        ObjectNode metadata = set.putObject("metadata").put("name", name);
        metadata.putArray("finalizers").add(Marks.CLEANUP);
        copyMarks(template.path("metadata"), metadata);
        label(set, fleet, revision).put(Marks.FLEET, fleet);
        metadata.withObjectProperty("annotations").put(Marks.SETTINGS, Revisions.ofSettings(rollout));
        if (!released.changeCause().isEmpty()) {
            metadata.withObjectProperty("annotations").put(HistoryMarks.CHANGE_CAUSE, released.changeCause());
        }

        ObjectNode server = template instanceof ObjectNode fields ? fields.deepCopy() : Request.object();
        label(server, fleet, revision).put(Marks.ACCEPTING, "true");
        label(child(child(server, "spec"), "template"), fleet, revision);
        Quantities.spellOut(server.at("/spec/template/spec"));
        Pruning.guard(metadata);
        Pruning.guard(child(server, "metadata"));
        set.set(
                "spec",
                rollout.settings().retain(SETTINGS).put("replicas", replicas).set("template", server));
        return set;
    }

    /** A merge patch for a set that lacks what {@link #set} gives it against other programs. */
    static ObjectNode safeguards() {
        return Pruning.patch().set("spec", Request.object().putNull("allocationOverflow"));
    }

    static ObjectNode orphaning() {
        ObjectNode patch = Pruning.patch();
        patch.withObjectProperty("metadata").putNull("ownerReferences");
        return patch;
    }

    static JsonPatch withSettings(JsonPatch patch, FleetRollout rollout, GameServerSet set) {
        ObjectNode settings = rollout.settings();
        for (String field : SETTINGS) {
            if (settings.has(field)) {
                patch.set("/spec/" + field, settings.path(field));
            } else if (set.spec().has(field)) {
                patch.remove("/spec/" + field);
            }
        }
        String hash = Revisions.ofSettings(rollout);
        Map<String, String> annotations = set.getMetadata().getAnnotations();
        return annotations == null || annotations.isEmpty()
                ? patch.set("/metadata/annotations", Map.of(Marks.SETTINGS, hash))
                : patch.set("/metadata/annotations/" + Marks.SETTINGS.replace("/", "~1"), hash);
    }

    /** A merge patch for a server. It cannot move the server to another rollout or revision, open or close it, or give it notice. */
    static ObjectNode overflowMarks(FleetRollout rollout) {
        ObjectNode patch = Request.object();
        ObjectNode metadata = patch.putObject("metadata");
        copyMarks(rollout.settings().path("allocationOverflow"), metadata);
        metadata.withObjectProperty("labels").remove(List.of(Marks.ROLLOUT, Marks.REVISION, Marks.ACCEPTING));
        metadata.withObjectProperty("annotations")
                .remove(List.of(Marks.CLOSING_REASON, Marks.CLOSE_BY))
                .put(Marks.OVERFLOW, "true");
        return patch;
    }

    /**
     * A ControllerRevision's data is immutable byte for byte, and a patch to its number writes it out again as Go does.
     * So it is stored that way from the start: sorted, and with Go's escapes.
     */
    static String storedTemplate(FleetRollout rollout, StoredTemplate template) {
        String fleet = rollout.getMetadata().getName();
        ObjectNode stored = Request.object().put("apiVersion", "apps/v1").put("kind", "ControllerRevision");
        stored.putObject("metadata").put("name", ObjectNames.template(fleet, template.revision()));
        label(stored, fleet, template.revision());
        ObjectNode notes = historyMarks(rollout, template);
        stored.withObjectProperty("metadata").set("annotations", notes.removeNulls());
        Pruning.guard(stored.withObjectProperty("metadata"));
        String json = Revisions.SORTED.writeValueAsString(
                stored.put("revision", template.number()).set("data", rollout.template()));
        for (char escaped : new char[] {'<', '>', '&', 0x2028, 0x2029}) {
            json = json.replace(String.valueOf(escaped), "\\u" + HexFormat.of().toHexDigits(escaped));
        }
        return json;
    }

    /** A merge patch for a template that is stored already. */
    static ObjectNode renumbering(FleetRollout rollout, StoredTemplate template) {
        ObjectNode patch = Request.object().put("revision", template.number());
        patch.putObject("metadata").set("annotations", historyMarks(rollout, template));
        return patch;
    }

    /** A merge patch for a stored template. */
    static ObjectNode stableMark(StableMark mark) {
        ObjectNode patch = Request.object();
        ObjectNode marks = patch.withObject("/metadata/annotations")
                .put(HistoryMarks.STABLE_AT, mark.at().toString());
        switch (mark.change()) {
            case PROMOTED -> marks.putNull(HistoryMarks.REJECTED);
            case UNDONE -> marks.put(HistoryMarks.REJECTED, RollbackCause.Undone.name());
            case SUCCEEDED -> {}
        }
        return patch;
    }

    /** Null takes a mark off. With no change cause, a template that comes back keeps the one that it had. */
    private static ObjectNode historyMarks(FleetRollout rollout, StoredTemplate template) {
        JsonNode rollback = rollout.status().at("/release/rollback");
        boolean rejected = rollback.path("rejectedRevision").stringValue("").equals(template.revision());
        ObjectNode marks = Request.object()
                .put(HistoryMarks.REJECTED, rejected ? rollback.path("cause").stringValue("") : null);
        String cause = Marks.annotation(rollout, HistoryMarks.CHANGE_CAUSE);
        return cause.isEmpty() ? marks : marks.put(HistoryMarks.CHANGE_CAUSE, cause);
    }

    /** A merge patch that replaces an object's finalizers. */
    static ObjectNode finalizers(List<String> names) {
        ObjectNode patch = Request.object();
        names.forEach(patch.putObject("metadata").putArray("finalizers")::add);
        return patch;
    }

    private static void copyMarks(JsonNode from, ObjectNode metadata) {
        for (String kind : List.of("labels", "annotations")) {
            if (from.path(kind) instanceof ObjectNode marks) {
                metadata.set(kind, marks.deepCopy());
            }
        }
    }

    private static ObjectNode label(ObjectNode object, String fleet, String revision) {
        return child(child(object, "metadata"), "labels")
                .put(Marks.ROLLOUT, fleet)
                .put(Marks.REVISION, revision);
    }

    private static ObjectNode child(ObjectNode parent, String name) {
        return parent.path(name) instanceof ObjectNode existing ? existing : parent.putObject(name);
    }
}
