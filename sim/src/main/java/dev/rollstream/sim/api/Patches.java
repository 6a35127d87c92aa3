package dev.rollstream.sim.api;

import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON patch (RFC 6902) and merge patch (RFC 7386). */
final class Patches {
    private Patches() {}

    static UnaryOperator<ObjectNode> of(String contentType, JsonNode patch) {
        if (contentType.startsWith("application/json-patch+json")) {
            return object -> apply(patch, object);
        }
        if (contentType.startsWith("application/merge-patch+json")) {
            return object -> merge(object, asObject(patch));
        }
        throw new StatusException(
                415, "UnsupportedMediaType", "only JSON patches and merge patches are served, not " + contentType);
    }

    static ObjectNode merge(ObjectNode target, ObjectNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                target.remove(name);
            } else if (value instanceof ObjectNode nested) {
                merge(target.path(name) instanceof ObjectNode existing ? existing : target.putObject(name), nested);
            } else {
                target.set(name, value);
            }
        });
        return target;
    }

    static ObjectNode asObject(JsonNode json) {
        if (json instanceof ObjectNode object) {
            return object;
        }
        throw StatusException.badRequest("expected a JSON object, and found " + json.getNodeType());
    }

    private static ObjectNode apply(JsonNode patch, ObjectNode object) {
        try {
            return asObject(JsonPatch.apply(patch, object));
        } catch (JsonPatchException e) {
            throw StatusException.invalid("the patch does not apply: " + e.getMessage());
        }
    }
}
