package dev.rollstream.sim.kube;

import dev.rollstream.sim.agones.Stored;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How one kind of the model's objects looks in the API. */
interface Form<T extends Stored> {
    /** The path of the collection that holds the object of this name. */
    String collection(String name);

    T read(JsonNode json);

    /** Empty if its owner is gone. */
    Optional<ObjectNode> manifest(T object);

    /** The compare-and-set write that turns {@code before}, whose JSON is given, into {@code after}. */
    Call edit(JsonNode json, T before, T after);

    default String path(String name) {
        return collection(name) + "/" + Metadata.localName(name);
    }
}
