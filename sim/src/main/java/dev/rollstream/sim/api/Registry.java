package dev.rollstream.sim.api;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Kubernetes' rules for writes: preconditions, generations, the status subresource, finalizers and grace periods. */
final class Registry {
    static final String ORPHAN = "orphan";
    static final String FOREGROUND = "foregroundDeletion";
    private static final List<String> SERVER_OWNED = List.of(
            "name",
            "namespace",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds");

    private final ObjectStorage storage;
    private final boolean stores;
    private Function<JsonNode, Optional<String>> setWebhook = set -> Optional.empty();

    Registry(ObjectStorage storage) {
        this(storage, true);
    }

    private Registry(ObjectStorage storage, boolean stores) {
        this.storage = storage;
        this.stores = stores;
    }

    /** With the same rules and answers, and no effect. */
    synchronized Registry forDryRuns() {
        var dry = new Registry(storage, false);
        dry.setWebhook = setWebhook;
        return dry;
    }

    synchronized void refuseSets(Function<JsonNode, Optional<String>> webhook) {
        setWebhook = webhook;
    }

    ObjectNode get(Address address) {
        return storage.find(address).orElseThrow(() -> StatusException.notFound(address));
    }

    synchronized ObjectNode create(ServedKind kind, String namespace, ObjectNode given) {
        ObjectNode object = given.deepCopy().put("apiVersion", kind.apiVersion).put("kind", kind.title);
        ObjectNode metadata = metadataOf(object);
        var address = new Address(kind, namespace, nameFor(metadata));
        metadata.remove(SERVER_OWNED);
        metadata.put("name", address.name())
                .put("uid", UUID.randomUUID().toString())
                .put("creationTimestamp", timeIn(0));
        if (kind.namespaced()) {
            metadata.put("namespace", namespace);
        }
        if (kind.custom()) {
            metadata.put("generation", 1);
        }
        if (kind == ServedKind.POD) {
            object.putObject("status").put("phase", "Pending");
        } else if (kind.custom() && kind.hasStatusSubresource) {
            object.remove("status");
        }
        if (kind == ServedKind.SET) {
            setWebhook.apply(object).ifPresent(Registry::deny);
        }
        if (storage.find(address).isPresent()) {
            throw new StatusException(409, "AlreadyExists", address + " already exists");
        }
        return put(address, object);
    }

    /** The edit is given a copy. Where the kind has a status subresource, the status stays as it is. */
    synchronized ObjectNode update(Address address, UnaryOperator<ObjectNode> edit) {
        ObjectNode before = get(address);
        ObjectNode after = edit.apply(before.deepCopy());
        checkPreconditions(address, before, metadataOf(after));
        copy(List.of("apiVersion", "kind"), before, after);
        copy(SERVER_OWNED, before.path("metadata"), metadataOf(after));
        if (address.kind().hasStatusSubresource) {
            copy(List.of("status"), before, after);
        }
        if (deleting(before) && !finalizers(before).containsAll(finalizers(after))) {
            throw StatusException.invalid(
                    address + " is invalid: no new finalizers can be added if the object is being deleted");
        }
        if (address.kind() == ServedKind.SET && !before.at("/spec/template").equals(after.at("/spec/template"))) {
            deny("spec.template cannot be changed after creation");
        }
        if (!content(before).equals(content(after))) {
            nextGeneration(after);
        }
        return save(address, before, after);
    }

    /** Only the status changes. */
    synchronized ObjectNode updateStatus(Address address, UnaryOperator<ObjectNode> edit) {
        ObjectNode before = get(address);
        ObjectNode edited = edit.apply(before.deepCopy());
        checkPreconditions(address, before, edited.path("metadata"));
        ObjectNode after = before.deepCopy();
        copy(List.of("status"), edited, after);
        return save(address, before, after);
    }

    synchronized void bind(Address address, JsonNode binding) {
        ObjectNode before = get(address);
        checkPreconditions(address, before, binding.path("metadata"));
        if (bound(before) || deleting(before)) {
            throw StatusException.conflict(address, "the pod already has a node, or is being deleted");
        }
        ObjectNode after = before.deepCopy();
        after.withObjectProperty("spec")
                .put("nodeName", binding.at("/target/name").stringValue(""));
        after.withObjectProperty("status")
                .putArray("conditions")
                .addObject()
                .put("type", "PodScheduled")
                .put("status", "True");
        put(address, after);
    }

    /** Returns the object if it lingers, and a Status if it is gone. */
    synchronized ObjectNode delete(Address address, JsonNode options) {
        ObjectNode before = get(address);
        checkPreconditions(address, before, options.path("preconditions"));
        ObjectNode after = before.deepCopy();
        ObjectNode metadata = metadataOf(after);
        String policy = options.path("propagationPolicy").stringValue("");
        if (!policy.isEmpty()) {
            Set<String> finalizers = finalizers(before);
            finalizers.removeAll(List.of(ORPHAN, FOREGROUND));
            switch (policy) {
                case "Orphan" -> finalizers.add(ORPHAN);
                case "Foreground" -> finalizers.add(FOREGROUND);
                case "Background" -> {}
                default -> throw StatusException.invalid("unsupported propagationPolicy " + policy);
            }
            setFinalizers(after, finalizers);
        }
        int usual = before.at("/spec/terminationGracePeriodSeconds").asInt(30);
        int grace = address.kind() == ServedKind.POD && bound(before)
                ? options.path("gracePeriodSeconds").asInt(usual)
                : 0;
        if (!deleting(before)) {
            nextGeneration(after);
        }
        if (grace < metadata.path("deletionGracePeriodSeconds").asInt(Integer.MAX_VALUE)) {
            metadata.put("deletionTimestamp", timeIn(grace)).put("deletionGracePeriodSeconds", grace);
        }
        ObjectNode saved = save(address, before, after);
        return storage.find(address).isPresent() ? saved : StatusException.success();
    }

    static boolean deleting(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }

    static Set<String> finalizers(JsonNode object) {
        return object.path("metadata")
                .path("finalizers")
                .valueStream()
                .map(name -> name.asString(""))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    static ObjectNode setFinalizers(ObjectNode object, Set<String> names) {
        metadataOf(object).remove("finalizers");
        names.forEach(name -> metadataOf(object).withArrayProperty("finalizers").add(name));
        return object;
    }

    private ObjectNode save(Address address, ObjectNode before, ObjectNode after) {
        if (deleting(after)
                && finalizers(after).isEmpty()
                && after.at("/metadata/deletionGracePeriodSeconds").asInt(0) == 0) {
            if (stores) {
                storage.remove(address);
            }
            return after;
        }
        return after.equals(before) ? before : put(address, after);
    }

    private ObjectNode put(Address address, ObjectNode object) {
        return stores ? storage.put(address, object) : object;
    }

    private static void checkPreconditions(Address address, JsonNode object, JsonNode expected) {
        for (String field : List.of("uid", "resourceVersion")) {
            String wanted = expected.path(field).stringValue("");
            String found = object.path("metadata").path(field).stringValue("");
            if (!wanted.isEmpty() && !wanted.equals(found)) {
                throw StatusException.conflict(
                        address, "the object has been modified: its " + field + " is " + found + ", not " + wanted);
            }
        }
    }

    private static String nameFor(JsonNode metadata) {
        String name = metadata.path("name").stringValue("");
        String prefix = metadata.path("generateName").stringValue("");
        if (name.isEmpty() && prefix.isEmpty()) {
            throw StatusException.invalid("metadata.name: Required value: name or generateName is required");
        }
        return name.isEmpty() ? prefix + UUID.randomUUID().toString().substring(0, 5) : name;
    }

    private static void deny(String why) {
        throw StatusException.invalid("admission webhook \"validations.agones.dev\" denied the request: " + why);
    }

    private static void nextGeneration(ObjectNode object) {
        ObjectNode metadata = metadataOf(object);
        if (metadata.has("generation")) {
            metadata.put("generation", metadata.path("generation").asInt() + 1);
        }
    }

    private static JsonNode content(ObjectNode object) {
        return JsonNodeFactory.instance.objectNode().setAll(object).without("metadata");
    }

    private static boolean bound(JsonNode pod) {
        return pod.path("spec").has("nodeName");
    }

    private static ObjectNode metadataOf(ObjectNode object) {
        return object.withObjectProperty("metadata");
    }

    private static void copy(List<String> fields, JsonNode from, ObjectNode to) {
        for (String field : fields) {
            if (from.has(field)) {
                to.set(field, from.path(field));
            } else {
                to.remove(field);
            }
        }
    }

    private static String timeIn(int seconds) {
        return Instant.now()
                .plusSeconds(seconds)
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }
}
