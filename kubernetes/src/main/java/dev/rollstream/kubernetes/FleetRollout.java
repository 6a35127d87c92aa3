package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A fleet that rollstream manages. {@link Reductions#fleetRollout} reads and checks its spec. */
@Group("rollstream.dev")
@Plural("fleetrollouts")
@Version("v1")
public final class FleetRollout extends TreeResource {
    private static final long serialVersionUID = 1L;

    /** spec.template as it was written. */
    public JsonNode template() {
        return spec().path("template");
    }

    /** Its status, or the {@link Checkpoint} of the resource that it was restored from, until it has one. */
    public JsonNode recorded() {
        return hasStatus() ? status() : Checkpoint.annotated(this);
    }

    /** The CRD gives each resource an empty status by default. */
    boolean hasStatus() {
        return status().has("targetRevision");
    }

    /** The scheduling, priorities and allocationOverflow of the spec that is in force, with a Fleet's defaults. */
    public ObjectNode settings() {
        return Reductions.inForce(this).writtenSettings();
    }

    ObjectNode writtenSettings() {
        ObjectNode settings = JsonNodeFactory.instance.objectNode().put("scheduling", "Packed");
        for (String field : List.of("scheduling", "priorities", "allocationOverflow")) {
            if (spec().hasNonNull(field)) {
                settings.set(field, spec().path(field).deepCopy());
            }
        }
        for (JsonNode priority : settings.path("priorities")) {
            if (priority instanceof ObjectNode fields && !fields.hasNonNull("order")) {
                fields.put("order", "Ascending");
            }
        }
        return settings;
    }
}
