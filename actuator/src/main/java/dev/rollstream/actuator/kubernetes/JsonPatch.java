package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.CachedSet;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** An RFC 6902 patch. */
final class JsonPatch {
    private final ArrayNode operations = JsonNodeFactory.instance.arrayNode();

    /** Holds while a set's spec is unchanged. Its resourceVersion would not: that changes with every server. */
    static JsonPatch ifUnchanged(CachedSet set) {
        return new JsonPatch()
                .with("test", "/metadata/uid", set.uid())
                .with("test", "/metadata/generation", set.state().getGeneration());
    }

    /** Adds a member, or replaces it whole. */
    JsonPatch set(String path, Object value) {
        return with("add", path, value);
    }

    JsonPatch remove(String path) {
        operations.addObject().put("op", "remove").put("path", path);
        return this;
    }

    private JsonPatch with(String operation, String path, Object value) {
        operations
                .addObject()
                .put("op", operation)
                .put("path", path)
                .set("value", JsonMapper.shared().valueToTree(value));
        return this;
    }

    @Override
    public String toString() {
        return operations.toString();
    }
}
