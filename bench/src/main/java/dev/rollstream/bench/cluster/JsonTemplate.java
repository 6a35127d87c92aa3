package dev.rollstream.bench.cluster;

import dev.rollstream.bench.estate.BenchServer;
import dev.rollstream.schemas.avro.ServerPhase;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes servers or pods as JSON of the size that a real cluster serves, managed fields included, and keeps none of it. */
final class JsonTemplate {
    /** Those that stand for a whole value take its quotes with them. */
    private static final Pattern BLANK = Pattern.compile("\"<(?=owners|deletion)|(?<=<owners|<deletion)>\"|[<>]");

    /** Text and the names of blanks, in turn. */
    private final String[] parts;

    private final JsonNode labels;

    JsonTemplate(String resource) {
        ObjectNode object = (ObjectNode) JsonMapper.shared().readTree(JsonTemplate.class.getResourceAsStream(resource));
        labels = object.at("/metadata/labels");
        JsonNode fields = fieldsOf(object);
        object.withObjectProperty("metadata")
                .putArray("managedFields")
                .addObject()
                .put("manager", "controller")
                .put("operation", "Update")
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", fields);
        parts = BLANK.split(object.toString(), -1);
    }

    /** Which objects have the label of a selector that is `name` or `name=value`. An empty one selects them all. */
    Predicate<BenchServer> selectedBy(String selector) {
        String[] term = selector.split("=", 2);
        if (selector.isEmpty() || !labels.has(term[0]) || term.length == 1) {
            boolean all = selector.isEmpty() || labels.has(term[0]);
            return server -> all;
        }
        String[] label = BLANK.split(labels.path(term[0]).stringValue(), -1);
        return server -> fill(label, server, 0).equals(term[1]);
    }

    String fill(BenchServer server, long version) {
        return fill(parts, server, version);
    }

    private static String fill(String[] parts, BenchServer server, long version) {
        var json = new StringBuilder(parts.length * 200);
        for (int part = 0; part < parts.length; part++) {
            json.append(part % 2 == 0 ? parts[part] : value(parts[part], server, version));
        }
        return json.toString();
    }

    private static String value(String blank, BenchServer server, long version) {
        return switch (blank) {
            case "name" -> server.name();
            case "fleet" -> server.fleet();
            case "revision" -> server.revision();
            case "uid" -> server.uid();
            case "podUid" -> server.podUid();
            case "version" -> Long.toString(version);
            case "node" -> server.pod() == BenchServer.PodPhase.PENDING ? "" : server.node();
            case "deletion" -> server.pod() == BenchServer.PodPhase.TERMINATING ? "\"2025-03-01T13:00:00Z\"" : "null";
            case "owners" -> owners(server.set());
            case "state" -> state(server.phase());
            default -> throw new IllegalArgumentException("a stencil has the unknown blank " + blank);
        };
    }

    private static String owners(BenchServer.@Nullable Owner set) {
        return set == null
                ? "[]"
                : "[{\"apiVersion\":\"agones.dev/v1\",\"kind\":\"GameServerSet\",\"controller\":true,\"name\":\""
                        + set.name() + "\",\"uid\":\"" + set.uid() + "\"}]";
    }

    private static String state(ServerPhase phase) {
        return phase == ServerPhase.BOOTING
                ? "Scheduled"
                : phase.name().charAt(0) + phase.name().substring(1).toLowerCase(Locale.ROOT);
    }

    /** Managed fields mirror an object's keys. Of a list, only items with a name are mirrored. */
    private static JsonNode fieldsOf(JsonNode value) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        value.properties().forEach(field -> fields.set("f:" + field.getKey(), fieldsOf(field.getValue())));
        if (value.isArray()) {
            value.valueStream()
                    .filter(item -> item.has("name") && !item.has("uid"))
                    .forEach(item -> fields.set("k:{\"name\":" + item.path("name") + "}", fieldsOf(item)));
        }
        return fields;
    }
}
