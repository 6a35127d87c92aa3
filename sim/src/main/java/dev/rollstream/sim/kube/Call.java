package dev.rollstream.sim.kube;

import dev.rollstream.sim.agones.Stored;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One request. A PATCH is a merge patch. */
record Call(String method, String path, @Nullable JsonNode body) {
    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** The start of a body that is answered with 409 unless the object is still at this version. */
    static ObjectNode ifUnchanged(Stored seen) {
        ObjectNode body = object();
        body.putObject("metadata").put("resourceVersion", Long.toString(seen.version()));
        return body;
    }
}
