package dev.rollstream.resources;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A fleet that rollstream manages. {@link Reductions#fleetRollout} reads and checks its spec. */
@Group("rollstream.dev")
@Version("v1")
public final class FleetRollout extends TreeResource {
    private static final long serialVersionUID = 1L;

    /** spec.template as it was written. */
    public JsonNode template() {
        return spec().path("template");
    }

    /** What a set's spec copies from this one, with a Fleet's defaults: scheduling, priorities, allocationOverflow. */
    public ObjectNode settings() {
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
