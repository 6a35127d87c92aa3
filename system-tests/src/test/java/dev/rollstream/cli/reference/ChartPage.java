package dev.rollstream.cli.reference;

import static dev.rollstream.cli.reference.Page.code;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The page of the chart's values. A value is described by the comment above it, or else by its schema. */
final class ChartPage {
    private static final String VALUES = "k8s/chart/values.yaml";
    private static final String SCHEMA = "k8s/chart/values.schema.json";
    private static final List<String> COLUMNS = List.of("Value", "Type", "Default", "Limits", "Meaning");
    private static final Pattern KEY = Pattern.compile("(?m)((?:^ *#.*\\n)*)^( *)(\\w+):");

    private final JsonNode schema;
    private final JsonNode values;
    private final Map<String, String> comments = new HashMap<>();

    private ChartPage() throws IOException {
        schema = Page.tree(SCHEMA);
        values = Page.tree(VALUES);
        List<String> path = new ArrayList<>();
        KEY.matcher(Page.read(VALUES)).results().forEach(key -> {
            path.subList(Math.min(key.group(2).length() / 2, path.size()), path.size())
                    .clear();
            path.add(key.group(3));
            if (!key.group(1).isEmpty()) {
                comments.put(String.join(".", path), key.group(1).replaceAll("(?m)^ *#", ""));
            }
        });
    }

    static Page of() throws IOException {
        var chart = new ChartPage();
        Page page = new Page("Chart values", Page.linkToFile(VALUES) + " and " + Page.linkToFile(SCHEMA))
                .example("sh", """
                        helm install rollstream k8s/chart -n rollstream-system --create-namespace --wait \\
                          --set image.repository=registry.example.com/rollstream \\
                          --set kafka.bootstrapServers=kafka.kafka:9092 \\
                          --set schemaRegistry.url=http://schema-registry.kafka:8081
                        """)
                .add("## Values")
                .add("""
                        The chart refuses a value that it does not know, or that the command would refuse. `null` means none, and is refused where
                        that has no meaning. A label or a tag such as 1.10 needs quotes, since YAML would drop its last digit. The notes that
                        Helm prints name the values that have no effect on the release.
                        """);
        List<List<String>> plain = new ArrayList<>();
        Map<String, List<List<String>>> groups = new LinkedHashMap<>();
        chart.schema.get("properties").forEachEntry((name, field) -> {
            List<List<String>> rows = chart.rows(name, field, chart.values.path(name), false);
            if (rows.size() == 1) {
                plain.addAll(rows);
            } else {
                groups.put(name, rows);
            }
        });
        page.table(COLUMNS, plain);
        groups.forEach((name, rows) -> page.add("### " + name)
                .add(rows.get(0).get(COLUMNS.indexOf("Meaning")))
                .table(COLUMNS, rows.subList(1, rows.size())));
        return page;
    }

    /** The value's own row, then those of all that is in it. */
    private List<List<String>> rows(String path, JsonNode declared, JsonNode value, boolean required) {
        JsonNode field = resolved(declared);
        List<List<String>> rows = new ArrayList<>();
        // What every workload can have is listed only where it has a default.
        field.path("allOf")
                .forEach(shared -> resolved(shared).path("properties").forEachEntry((name, inner) -> {
                    if (value.has(name)) {
                        rows.addAll(rows(path + "." + name, inner, value.get(name), false));
                    }
                }));
        boolean isMap = field.path("additionalProperties").has("properties");
        JsonNode object = isMap ? field.get("additionalProperties") : field;
        object.path("properties")
                .forEachEntry((name, inner) -> rows.addAll(rows(
                        path + (isMap ? ".NAME." : ".") + name,
                        inner,
                        value.path(name),
                        FieldSchema.isRequired(object, name))));
        rows.add(
                0,
                List.of(
                        code(path),
                        FieldSchema.type(field),
                        required && value.isMissingNode() ? "required" : rows.isEmpty() ? FieldSchema.value(value) : "",
                        FieldSchema.limits(field),
                        Page.description(
                                path,
                                comments.getOrDefault(
                                        path, field.path("description").asString("")))));
        return rows;
    }

    private JsonNode resolved(JsonNode field) {
        return field.has("$ref") ? schema.at(field.get("$ref").asString().substring(1)) : field;
    }
}
