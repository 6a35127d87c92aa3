package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A custom resource whose spec and status stay JSON trees, behind typed accessors. A list is deserialized whole, so
 * one object that did not fit a class would hide all the others. Trees also lose no field when written back.
 *
 * <p>Each kind names its plural, which fabric8 would otherwise work out again for every object that it reads.
 */
public abstract class TreeResource extends CustomResource<JsonNode, JsonNode> implements Namespaced {
    private static final long serialVersionUID = 1L;

    /** The spec, or a missing node. */
    public JsonNode spec() {
        return Objects.requireNonNullElse(getSpec(), MissingNode.getInstance());
    }

    /** The status, or a missing node. */
    public JsonNode status() {
        return Objects.requireNonNullElse(getStatus(), MissingNode.getInstance());
    }

    public long generation() {
        return Objects.requireNonNullElse(getMetadata().getGeneration(), 0L);
    }
}
