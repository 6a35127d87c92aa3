package dev.rollstream.sim.kube;

import dev.rollstream.sim.agones.SimPod;
import dev.rollstream.sim.agones.SimServer;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** GameServers' pods. */
final class PodForm implements Form<SimPod> {
    static final String SELECTOR = "agones.dev/role=gameserver";
    private static final String BACK_OFF = "ImagePullBackOff";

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
        ObjectNode scheduled = status.putArray("conditions").addObject().put("type", "PodScheduled");
        if (after.unschedulable()) {
            scheduled.put("status", "False").put("reason", "Unschedulable").put("message", "no node has room");
        } else {
            scheduled.put("status", "True");
            describeContainer(json, after.status() == SimPod.Status.RUNNING, status);
        }
        return new Call("PATCH", path(after.name()) + "/status", body);
    }

    private static void describeContainer(JsonNode pod, boolean running, ObjectNode status) {
        status.put("phase", running ? "Running" : "Pending");
        ObjectNode state = status.putArray("containerStatuses")
                .addObject()
                .put("name", Metadata.text(pod, "/spec/containers/0/name"))
                .put("image", Metadata.text(pod, "/spec/containers/0/image"))
                .put("ready", running)
                .putObject("state");
        if (running) {
            state.putObject("running");
        } else {
            state.putObject("waiting").put("reason", BACK_OFF);
        }
    }

    private static SimPod.Status status(JsonNode json) {
        if (Metadata.text(json, "/status/phase").equals("Running")) {
            return SimPod.Status.RUNNING;
        }
        if (Metadata.text(json, "/status/containerStatuses/0/state/waiting/reason")
                .equals(BACK_OFF)) {
            return SimPod.Status.IMAGE_PULL_BACK_OFF;
        }
        boolean refused = json.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> Metadata.text(condition, "/reason").equals("Unschedulable"));
        return refused && !json.path("spec").has("nodeName") ? SimPod.Status.UNSCHEDULABLE : SimPod.Status.PENDING;
    }
}
