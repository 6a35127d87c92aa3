package dev.rollstream.sim.kube;

import dev.rollstream.sim.agones.SimPod;
import dev.rollstream.sim.agones.SimServer;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** GameServers' pods. */
final class PodForm implements Form<SimPod> {
    static final String SELECTOR = "agones.dev/role=gameserver";
    private static final String BACK_OFF = "ImagePullBackOff";
    private static final String CREATING = "ContainerCreating";
    private static final String DISRUPTION = "DisruptionTarget";
    private static final String OOM_KILLED = "OOMKilled";

    private final KubeStore<SimServer> servers;

    PodForm(KubeStore<SimServer> servers) {
        this.servers = servers;
    }

    @Override
    public String collection(String name) {
        return Metadata.collection("/api/v1", name, "pods");
    }

    @Override
    public SimPod read(JsonNode json) {
        return new SimPod(
                Metadata.name(json),
                Metadata.uid(json),
                Metadata.version(json),
                Metadata.template(json, "/spec"),
                json.at("/spec/nodeName").stringValue(null),
                status(json),
                Metadata.deleting(json));
    }

    @Override
    public Optional<ObjectNode> manifest(SimPod pod) {
        return servers.json(pod.name()).map(server -> {
            ObjectNode json = Metadata.fromTemplate("v1", "Pod", pod.name(), server.at("/spec/template"), server);
            json.withObjectProperty("metadata")
                    .withObjectProperty("labels")
                    .put("agones.dev/role", "gameserver")
                    .put("agones.dev/gameserver", Metadata.localName(pod.name()));
            return json;
        });
    }

    @Override
    public Call edit(JsonNode json, SimPod before, SimPod after) {
        ObjectNode body = Call.ifUnchanged(before);
        if (after.placed() && !before.placed()) {
            body.put("apiVersion", "v1")
                    .put("kind", "Binding")
                    .putObject("target")
                    .put("name", after.node());
            body.withObjectProperty("metadata").put("name", Metadata.localName(after.name()));
            return new Call("POST", path(after.name()) + "/binding", body);
        }
        ObjectNode status = body.putObject("status");
        ArrayNode conditions = status.putArray("conditions");
        ObjectNode scheduled =
                conditions.addObject().put("type", "PodScheduled").put("status", "True");
        status.put("phase", phase(after.status()));
        switch (after.status()) {
            case PENDING -> {}
            case UNSCHEDULABLE ->
                scheduled.put("status", "False").put("reason", "Unschedulable").put("message", "no node has room");
            case CONTAINER_CREATING ->
                container(json, after, status).putObject("waiting").put("reason", CREATING);
            case IMAGE_PULL_BACK_OFF ->
                container(json, after, status).putObject("waiting").put("reason", BACK_OFF);
            case RUNNING -> container(json, after, status).putObject("running");
            case SUCCEEDED ->
                container(json, after, status)
                        .putObject("terminated")
                        .put("exitCode", 0)
                        .put("reason", "Completed");
            case FAILED ->
                container(json, after, status)
                        .putObject("terminated")
                        .put("exitCode", 1)
                        .put("reason", "Error");
            case OOM_KILLED ->
                container(json, after, status)
                        .putObject("terminated")
                        .put("exitCode", 137)
                        .put("reason", OOM_KILLED);
            case DISRUPTED ->
                conditions
                        .addObject()
                        .put("type", DISRUPTION)
                        .put("status", "True")
                        .put("reason", "DeletionByPodGC");
        }
        return new Call("PATCH", path(after.name()) + "/status", body);
    }

    private static String phase(SimPod.Status status) {
        return switch (status) {
            case PENDING, UNSCHEDULABLE, CONTAINER_CREATING, IMAGE_PULL_BACK_OFF -> "Pending";
            case RUNNING -> "Running";
            case SUCCEEDED -> "Succeeded";
            case FAILED, OOM_KILLED, DISRUPTED -> "Failed";
        };
    }

    /** Adds the game's container to the status, and returns its state. */
    private static ObjectNode container(JsonNode json, SimPod pod, ObjectNode status) {
        return status.putArray("containerStatuses")
                .addObject()
                .put("name", Metadata.text(json, "/spec/containers/0/name"))
                .put("image", Metadata.text(json, "/spec/containers/0/image"))
                .put("ready", pod.running())
                .putObject("state");
    }

    private static SimPod.Status status(JsonNode json) {
        return switch (Metadata.text(json, "/status/phase")) {
            case "Running" -> SimPod.Status.RUNNING;
            case "Succeeded" -> SimPod.Status.SUCCEEDED;
            case "Failed" -> hasCondition(json, "/type", DISRUPTION) ? SimPod.Status.DISRUPTED : whyFailed(json);
            default -> whyPending(json);
        };
    }

    private static SimPod.Status whyFailed(JsonNode json) {
        return Metadata.text(json, "/status/containerStatuses/0/state/terminated/reason")
                        .equals(OOM_KILLED)
                ? SimPod.Status.OOM_KILLED
                : SimPod.Status.FAILED;
    }

    private static SimPod.Status whyPending(JsonNode json) {
        if (!json.path("spec").has("nodeName") && hasCondition(json, "/reason", "Unschedulable")) {
            return SimPod.Status.UNSCHEDULABLE;
        }
        return switch (Metadata.text(json, "/status/containerStatuses/0/state/waiting/reason")) {
            case BACK_OFF -> SimPod.Status.IMAGE_PULL_BACK_OFF;
            case CREATING -> SimPod.Status.CONTAINER_CREATING;
            default -> SimPod.Status.PENDING;
        };
    }

    private static boolean hasCondition(JsonNode json, String field, String value) {
        return json.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> Metadata.text(condition, field).equals(value));
    }
}
