package dev.rollstream.cli.convert;

import dev.rollstream.cli.manifest.Manifest;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.NodeRollout;
import dev.rollstream.kubernetes.Reductions;
import dev.rollstream.kubernetes.TreeResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns a set of manifests into rollstream's, in their order, and finds all errors in one go. An autoscaler becomes a
 * part of its Fleet's FleetRollout, and other kinds pass through.
 */
final class Conversion {
    private static final String API_VERSION = "rollstream.dev/v1";
    private static final String AUTOSCALER = "spec.autoscaler.";

    private record Address(String namespace, String name) {}

    private final Optional<String> givenNamespace;
    private final Map<Address, Manifest> autoscalers = new HashMap<>();
    private final Map<String, List<Manifest>> fleetsByName = new HashMap<>();
    private final Set<Manifest> faulty = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Outcome outcome = new Outcome(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

    private Conversion(Optional<String> givenNamespace) {
        this.givenNamespace = givenNamespace;
    }

    /** A manifest with no namespace is taken to be in {@code givenNamespace}, to pair it. It is not given one. */
    static Outcome of(List<Manifest> manifests, Optional<String> givenNamespace) {
        var conversion = new Conversion(givenNamespace);
        manifests.forEach(conversion::survey);
        manifests.stream()
                .filter(manifest -> SourceKind.of(manifest).orElse(null) == SourceKind.AUTOSCALER)
                .forEach(conversion::pair);
        manifests.forEach(conversion::convert);
        return conversion.outcome;
    }

    private void survey(Manifest manifest) {
        SourceKind kind = SourceKind.of(manifest).orElse(null);
        if (kind == null) {
            return;
        }
        kind.problems(manifest).forEach(problem -> refuse(manifest, problem));
        if (kind == SourceKind.FLEET && !manifest.name().isEmpty()) {
            List<Manifest> namesakes = fleetsByName.computeIfAbsent(manifest.name(), name -> new ArrayList<>());
            if (namesakes.stream().map(this::address).anyMatch(address(manifest)::equals)) {
                refuse(manifest, "metadata.name is that of an earlier Fleet");
            } else {
                namesakes.add(manifest);
            }
        }
    }

    private void pair(Manifest autoscaler) {
        String name = autoscaler.spec().path("fleetName").asString("");
        List<Manifest> fleets = possibleFleets(autoscaler, fleetsByName.getOrDefault(name, List.of()));
        if (fleets.isEmpty()) {
            refuse(
                    autoscaler,
                    "spec.fleetName is '%s', and there is no such Fleet of namespace %s in the input: give both"
                            .formatted(name, address(autoscaler).namespace()));
        } else if (fleets.size() > 1) {
            refuse(
                    autoscaler,
                    "it names no namespace, and there is a Fleet %s in each of %s: choose with --namespace"
                            .formatted(
                                    name,
                                    fleets.stream().map(Manifest::namespace).collect(Collectors.joining(", "))));
        } else {
            Manifest rival = autoscalers.putIfAbsent(address(fleets.get(0)), autoscaler);
            if (rival != null) {
                refuse(autoscaler, "spec.fleetName is also that of " + rival.name() + ": keep one, or write a Chain");
            }
        }
    }

    /** A pair works only in one namespace. So unless the command names one, one that is omitted is the other's. */
    private List<Manifest> possibleFleets(Manifest autoscaler, List<Manifest> namesakes) {
        List<Manifest> beside = namesakes.stream()
                .filter(fleet ->
                        address(fleet).namespace().equals(address(autoscaler).namespace()))
                .toList();
        return !beside.isEmpty() || givenNamespace.isPresent()
                ? beside
                : namesakes.stream()
                        .filter(fleet -> fleet.namespace().isEmpty()
                                || autoscaler.namespace().isEmpty())
                        .toList();
    }

    private void convert(Manifest manifest) {
        SourceKind kind = SourceKind.of(manifest).orElse(null);
        if (kind == null) {
            outcome.manifests().add(manifest.tree());
            outcome.notes().add(manifest + " is not a kind to convert, and is passed on as it is");
        } else if (kind != SourceKind.AUTOSCALER && !faulty.contains(manifest)) {
            outcome.manifests().add(kind == SourceKind.FLEET ? fleetRollout(manifest) : nodeRollout(manifest));
        }
    }

    private ObjectNode fleetRollout(Manifest fleet) {
        ObjectNode metadata = WrittenMetadata.written(fleet.metadata());
        ObjectNode spec = specOf(fleet);
        Manifest autoscaler = autoscalers.get(address(fleet));
        if (autoscaler != null && !faulty.contains(autoscaler)) {
            JsonNode template = spec.remove("template");
            spec.set("autoscaler", specOf(autoscaler).without("fleetName"));
            spec.set("template", template);
            addMarks(autoscaler, metadata);
            if (!address(fleet).namespace().equals(address(autoscaler).namespace())
                    && fleet.namespace().isEmpty()) {
                outcome.notes()
                        .add(fleet
                                + " names no namespace, and nor does its FleetRollout: apply it in its autoscaler's, "
                                + autoscaler.namespace());
            }
        }
        Optional.ofNullable(Reductions.fleetRollout(resource(new FleetRollout(), fleet, spec))
                        .getProblem())
                .ifPresent(problem -> refuse(
                        autoscaler != null && problem.startsWith(AUTOSCALER) ? autoscaler : fleet,
                        problem.replace(AUTOSCALER, "spec.")));
        return WrittenMetadata.manifest(API_VERSION, "FleetRollout", metadata).set("spec", spec);
    }

    /** The Fleet has the last word, since the FleetRollout takes its place. */
    private void addMarks(Manifest autoscaler, ObjectNode metadata) {
        ObjectNode own = WrittenMetadata.written(autoscaler.metadata());
        if (!autoscaler.name().isEmpty()) {
            own.withObjectProperty("annotations").put(WrittenMetadata.AUTOSCALER_NAME, autoscaler.name());
        }
        for (String kind : WrittenMetadata.MARKS) {
            own.path(kind).forEachEntry((key, value) -> {
                JsonNode fleets = metadata.path(kind).get(key);
                if (fleets == null && !WrittenMetadata.directsATool(key)) {
                    metadata.withObjectProperty(kind).set(key, value);
                } else if (!value.equals(fleets)) {
                    outcome.notes()
                            .add("%s: metadata.%s.%s is %s, and is left out, since the Fleet has %s"
                                    .formatted(autoscaler, kind, key, value, fleets == null ? "none" : fleets));
                }
            });
        }
    }

    private ObjectNode nodeRollout(Manifest upgrade) {
        ObjectNode spec = UpgradeSpec.respelled(specOf(upgrade));
        Optional.ofNullable(Reductions.nodeRollout(resource(new NodeRollout(), upgrade, spec))
                        .getProblem())
                .ifPresent(problem -> refuse(upgrade, problem));
        if (spec.path("forceRefresh").booleanValue(false)) {
            outcome.notes().add(upgrade + " has spec.forceRefresh, so applying the result replaces every instance");
        }
        return WrittenMetadata.manifest(API_VERSION, "NodeRollout", WrittenMetadata.written(upgrade.metadata()))
                .set("spec", spec);
    }

    /** As the services would read it, so that it is held to the same rules. */
    private <T extends TreeResource> T resource(T empty, Manifest source, ObjectNode spec) {
        if (source.name().isEmpty() && !source.metadata().hasNonNull("generateName")) {
            refuse(source, "metadata.name is required");
        }
        empty.setMetadata(new ObjectMetaBuilder()
                .withName(source.name())
                .withNamespace(address(source).namespace())
                .build());
        empty.setSpec(spec);
        return empty;
    }

    private static ObjectNode specOf(Manifest manifest) {
        return manifest.spec() instanceof ObjectNode spec ? spec.deepCopy() : JsonNodeFactory.instance.objectNode();
    }

    private Address address(Manifest manifest) {
        return new Address(
                manifest.namespace().isEmpty() ? givenNamespace.orElse("default") : manifest.namespace(),
                manifest.name());
    }

    private void refuse(Manifest manifest, String problem) {
        faulty.add(manifest);
        outcome.errors().add(manifest + ": " + problem);
    }
}
