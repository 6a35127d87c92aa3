package dev.rollstream.kubernetes;

import dev.rollstream.schemas.avro.TemplateSummary;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reduces a template to what tells it from another. Its values can be secrets, so only short hashes of them are kept. */
final class TemplateSummaries {
    private static final int MOST_PARTS = 48;
    private static final int LONGEST_CAUSE = 200;
    private static final int HASH_DIGITS = 4;

    private TemplateSummaries() {}

    static TemplateSummary of(FleetRollout rollout) {
        return new TemplateSummary(
                Reductions.images(rollout.template()), changeCause(rollout), parts(rollout.template()));
    }

    /** The actuator and the API server have added to a set's template, so its fields cannot be compared. */
    static TemplateSummary of(GameServerSet set) {
        return new TemplateSummary(Reductions.images(set.template()), changeCause(set), Map.of());
    }

    private static @Nullable String changeCause(TreeResource resource) {
        String cause = Marks.annotation(resource, HistoryMarks.CHANGE_CAUSE);
        return cause.isBlank() ? null : Reductions.cut(cause, LONGEST_CAUSE);
    }

    private static Map<String, Integer> parts(JsonNode template) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        JsonNode pod = template.at("/spec/template");
        template.path("metadata").forEachEntry(fields::set);
        template.path("spec").forEachEntry(fields::set);
        pod.path("metadata").forEachEntry((name, value) -> fields.set("pod." + name, value));
        pod.path("spec").forEachEntry((name, value) -> fields.set("pod." + name, value));
        ObjectNode ofContainers = JsonNodeFactory.instance.objectNode();
        for (JsonNode container : pod.at("/spec/containers")) {
            container.forEachEntry((name, value) ->
                    ofContainers.withArrayProperty("container." + name).add(value));
        }
        fields.setAll(ofContainers).remove(List.of("template", "pod.containers", "container.image"));
        Map<String, Integer> parts = new TreeMap<>();
        fields.propertyNames().stream()
                .sorted()
                .limit(MOST_PARTS)
                .forEach(name -> parts.put(
                        Reductions.word(name),
                        HexFormat.fromHexDigits(Revisions.of(fields.path(name)), 0, HASH_DIGITS)));
        return parts;
    }
}
