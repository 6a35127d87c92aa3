package dev.rollstream.cli.manifest;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One object, and where it was read. */
public record Manifest(String source, ObjectNode tree) {
    public String kind() {
        return tree.path("kind").stringValue("");
    }

    public String apiVersion() {
        return tree.path("apiVersion").stringValue("");
    }

    public JsonNode metadata() {
        return tree.path("metadata");
    }

    /** Empty when it has only a generateName. */
    public String name() {
        return metadata().path("name").asString("");
    }

    /** Empty when it names none. */
    public String namespace() {
        return metadata().path("namespace").asString("");
    }

    public JsonNode spec() {
        return tree.path("spec");
    }

    @Override
    public String toString() {
        String name = name().isEmpty() ? metadata().path("generateName").asString("") : name();
        return (source + ": " + kind() + " " + name).strip();
    }
}
