package dev.rollstream.cli.validate;

import dev.rollstream.actuator.kubernetes.FirstSet;
import dev.rollstream.cli.cluster.Namespace;
import dev.rollstream.cli.manifest.Manifest;
import dev.rollstream.cli.validate.DryRuns.Reply;
import dev.rollstream.kubernetes.Fleet;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.GameServerSet;
import dev.rollstream.kubernetes.NodeRollout;
import dev.rollstream.kubernetes.Reductions;
import dev.rollstream.kubernetes.TreeResource;
import dev.rollstream.runtime.SetupException;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks all three who can refuse a rollout: the API server, rollstream's services, and Agones. */
record RolloutValidator(Namespace namespace, Manifest manifest) {
    /** The names of the components are field names of {@code validate -o json}. */
    record Problem(String by, String message) {}

    private static final String API_SERVER = "kubernetes";

    List<Problem> problems() {
        boolean ofAFleet = manifest.kind().equals(RolloutKey.FLEET_ROLLOUT);
        List<Problem> problems = new ArrayList<>();
        refusal(API_SERVER, applied(ofAFleet ? FleetRollout.class : NodeRollout.class))
                .ifPresent(problems::add);
        // A value that the CRD refuses mostly breaks the services' rule for it too.
        if (problems.isEmpty()) {
            Optional.ofNullable(ruleBroken(ofAFleet)).ifPresent(rule -> problems.add(new Problem("rollstream", rule)));
        }
        if (ofAFleet && manifest.spec().path("template").isObject() && Namespace.isObjectName(name())) {
            refusal("agones", opened(asRead(new FleetRollout()))).ifPresent(problems::add);
        }
        return problems;
    }

    private @Nullable String ruleBroken(boolean ofAFleet) {
        return ofAFleet
                ? Reductions.fleetRollout(asRead(new FleetRollout())).getProblem()
                : Reductions.nodeRollout(asRead(new NodeRollout())).getProblem();
    }

    /** One that exists gets the manifest's spec in place of its own, so that the rules for a change apply too. */
    private Reply applied(Class<? extends TreeResource> type) {
        var dryRuns = new DryRuns(namespace);
        TreeResource live = namespace.find(type, manifest.name()).orElse(null);
        if (live == null) {
            ObjectNode object = manifest.tree().deepCopy();
            if (object.path("metadata") instanceof ObjectNode metadata) {
                metadata.remove("resourceVersion");
            }
            return dryRuns.create(type, object);
        }
        ArrayNode operations = Json.MAPPER.createArrayNode();
        manifest.tree().forEachEntry((field, value) -> {
            if (!List.of("metadata", "status").contains(field)) {
                operations
                        .addObject()
                        .put("op", "add")
                        .put("path", pointer(field))
                        .set("value", value);
            }
        });
        ObjectNode stored = Json.object(live.getMetadata());
        for (String kind : List.of("labels", "annotations")) {
            if (manifest.metadata().path(kind) instanceof ObjectNode marks) {
                operations
                        .addObject()
                        .put("op", "add")
                        .put("path", "/metadata/" + kind)
                        .set("value", stored.withObjectProperty(kind).setAll(marks));
            }
        }
        return dryRuns.patch(live, operations);
    }

    /** Agones checks the template of a set as it does a Fleet's, and a pipeline that once applied Fleets may have only that right. */
    private Reply opened(FleetRollout rollout) {
        var dryRuns = new DryRuns(namespace);
        ObjectNode set = FirstSet.of(rollout);
        Reply reply = dryRuns.create(GameServerSet.class, set);
        if (reply instanceof Reply.Unauthorized) {
            set.put("kind", "Fleet").putObject("metadata").put("name", name());
            reply = dryRuns.create(Fleet.class, set);
        }
        return reply instanceof Reply.Unauthorized denied
                ? new Reply.Unauthorized(
                        "a dry run of its template needs the verb create on gameserversets or fleets of agones.dev ("
                                + denied.words() + ")")
                : reply;
    }

    private Optional<Problem> refusal(String by, Reply reply) {
        if (reply instanceof Reply.Unauthorized denied) {
            throw new SetupException("cannot validate " + manifest + ": " + denied.words());
        }
        return reply instanceof Reply.Refused refused
                ? Optional.of(new Problem(by, refused.words()))
                : Optional.empty();
    }

    private <T extends TreeResource> T asRead(T empty) {
        empty.setMetadata(new ObjectMetaBuilder()
                .withName(name())
                .withNamespace(namespace.name())
                .build());
        empty.setSpec(manifest.spec());
        return empty;
    }

    /** The API server adds five letters to a generateName. */
    private String name() {
        return manifest.name().isEmpty()
                ? manifest.metadata().path("generateName").asString("") + "xxxxx"
                : manifest.name();
    }

    private static String pointer(String field) {
        return "/" + field.replace("~", "~0").replace("/", "~1");
    }
}
