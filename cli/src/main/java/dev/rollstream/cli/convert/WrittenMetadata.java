package dev.rollstream.cli.convert;

import static dev.rollstream.cli.convert.Shape.TEXT;

import dev.rollstream.kubernetes.OrderLabels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Tells the metadata that people wrote from what servers and tools put on one stored object. */
final class WrittenMetadata {
    /** Annotation on a FleetRollout: the name of the FleetAutoscaler that it came from, for the way back. */
    static final String AUTOSCALER_NAME = "rollstream.dev/autoscaler-name";

    static final List<String> MARKS = List.of("labels", "annotations");

    private static final List<String> NAMES = List.of("name", "generateName", "namespace");
    private static final List<String> SERVER_SET = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "selfLink");

    /** With these, a tool would take the new object for its own, and prune it or refuse another's claim to it. */
    private static final Set<String> BOOKKEEPING = Set.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "applyset.kubernetes.io/part-of",
            "config.k8s.io/owning-inventory",
            "agones.dev/sdk-version",
            "argocd.argoproj.io/tracking-id",
            "argocd.argoproj.io/instance",
            "meta.helm.sh/release-name",
            "meta.helm.sh/release-namespace",
            "helm.sh/chart",
            "helm.toolkit.fluxcd.io/name",
            "helm.toolkit.fluxcd.io/namespace",
            "kustomize.toolkit.fluxcd.io/name",
            "kustomize.toolkit.fluxcd.io/namespace",
            "kustomize.toolkit.fluxcd.io/checksum");

    /** Helm's own only with its name as their value. */
    private static final Set<String> MANAGERS = Set.of("app.kubernetes.io/managed-by", "heritage");

    private static final Pattern DIRECTIVE =
            Pattern.compile("(argocd\\.argoproj\\.io|helm\\.sh|[a-z]+\\.toolkit\\.fluxcd\\.io)/.*");

    static final Shape SHAPE = shape();

    private WrittenMetadata() {}

    /** A copy of the names, labels and annotations. */
    static ObjectNode written(JsonNode metadata) {
        ObjectNode kept = JsonNodeFactory.instance.objectNode();
        NAMES.stream().filter(metadata::hasNonNull).forEach(name -> kept.set(name, metadata.get(name)));
        for (String kind : MARKS) {
            metadata.path(kind).forEachEntry((key, value) -> {
                boolean ofHelm = MANAGERS.contains(key) && value.stringValue("").equals("Helm");
                if (!ofHelm && !BOOKKEEPING.contains(key) && !OrderLabels.isKey(key)) {
                    kept.withObjectProperty(kind).set(key, value);
                }
            });
        }
        return kept;
    }

    /** Such as a sync wave or a hook, which would say of the whole fleet what was meant for its autoscaler. */
    static boolean directsATool(String key) {
        return DIRECTIVE.matcher(key).matches();
    }

    static ObjectNode withoutEmptyMarks(ObjectNode metadata) {
        return metadata.remove(
                MARKS.stream().filter(kind -> metadata.path(kind).isEmpty()).toList());
    }

    static ObjectNode manifest(String apiVersion, String kind, ObjectNode metadata) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", apiVersion)
                .put("kind", kind)
                .set("metadata", metadata);
    }

    private static Shape shape() {
        Map<String, Shape> known = new HashMap<>();
        NAMES.forEach(name -> known.put(name, TEXT));
        MARKS.forEach(kind -> known.put(kind, Shape.mapOf(TEXT)));
        SERVER_SET.forEach(name -> known.put(name, Shape.ANY));
        known.put("ownerReferences", Shape.refused("its owner makes this object, so change what the owner makes"));
        known.put("finalizers", Shape.refused("their controllers would never take them off another kind"));
        return Shape.fields(known);
    }
}
