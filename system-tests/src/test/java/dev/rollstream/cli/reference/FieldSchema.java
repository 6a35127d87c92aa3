package dev.rollstream.cli.reference;

import static dev.rollstream.cli.reference.Page.code;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Puts a field's JSON Schema, from a CRD or the chart, into words. */
final class FieldSchema {
    private FieldSchema() {}

    static String type(JsonNode field) {
        if (field.has("x-kubernetes-int-or-string")) {
            return "count or percentage";
        } else if (field.has("items")) {
            return "list of " + type(field.get("items"));
        } else if (field.path("additionalProperties").isObject()) {
            return "map of " + type(field.get("additionalProperties"));
        } else if (field.path("type").isArray()) {
            return field.get("type")
                    .valueStream()
                    .map(JsonNode::asString)
                    .filter(type -> !type.equals("null"))
                    .collect(Collectors.joining(" or "))
                    .replace("array", "list");
        } else if (field.path("format").asString("").equals("date-time")) {
            return "time";
        }
        return field.path("type")
                .asString(field.has("enum") ? "string" : "object")
                .replace("array", "list");
    }

    static String value(JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            return "";
        }
        return code(value.isString() && !value.asString().isEmpty() ? value.asString() : value.toString());
    }

    static boolean isRequired(JsonNode object, String name) {
        return object.path("required")
                .valueStream()
                .anyMatch(it -> it.asString().equals(name));
    }

    static String limits(JsonNode field) {
        List<String> limits = new ArrayList<>();
        if (field.has("enum")) {
            limits.add(field.get("enum").valueStream().map(FieldSchema::value).collect(Collectors.joining(", ")));
        }
        limits.add(range(field, "minimum", "maximum", ""));
        limits.add(range(field, "minLength", "maxLength", " characters"));
        limits.add(range(field, "minItems", "maxItems", " items"));
        limits.add(range(field, "minProperties", "maxProperties", " entries"));
        if (field.has("uniqueItems") || field.has("x-kubernetes-list-map-keys")) {
            limits.add("no " + field.at("/x-kubernetes-list-map-keys/0").asString("item") + " twice");
        }
        limits.add(pattern("matches ", field));
        limits.add(pattern("each key matches ", field.path("propertyNames")));
        limits.add(pattern("each value matches ", field.path("additionalProperties")));
        limits.add(pattern("each item matches ", field.path("items")));
        if (!field.has("properties")) {
            rules(field).forEach(limits::add);
        }
        return limits.stream().filter(limit -> !limit.isEmpty()).collect(Collectors.joining("; "));
    }

    /** The rules that the API server checks, in the words of its refusals. */
    static Stream<String> rules(JsonNode field) {
        return field.path("x-kubernetes-validations").valueStream().map(rule -> {
            String subject = rule.has("fieldPath")
                    ? code(rule.get("fieldPath").asString().substring(1)) + ": "
                    : "";
            return subject
                    + Page.description(rule.toString(), rule.path("message").asString(""));
        });
    }

    private static String pattern(String lead, JsonNode field) {
        return field.has("pattern") ? lead + value(field.get("pattern")) : "";
    }

    private static String range(JsonNode field, String least, String most, String unit) {
        if (field.has(most)) {
            return (field.has(least) ? field.get(least) + " to " : "at most ") + field.get(most) + unit;
        } else if (!field.has(least)) {
            return "";
        }
        return !unit.isEmpty() && field.get(least).asInt() == 1 ? "not empty" : "at least " + field.get(least) + unit;
    }
}
