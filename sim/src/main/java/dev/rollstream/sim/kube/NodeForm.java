package dev.rollstream.sim.kube;

import dev.rollstream.sim.agones.SimNode;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Nodes. The model creates them, and changes none. */
final class NodeForm implements Form<SimNode> {
    @Override
    public String collection(String name) {
        return "/api/v1/nodes";
    }

    @Override
    public SimNode read(JsonNode json) {
        boolean ready = json.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> Metadata.text(condition, "/type").equals("Ready")
                        && Metadata.text(condition, "/status").equals("True"));
        return new SimNode(
                Metadata.name(json),
                Metadata.uid(json),
                Metadata.version(json),
                ready,
                json.at("/spec/unschedulable").asBoolean(false));
    }

    @Override
    public Optional<ObjectNode> manifest(SimNode node) {
        ObjectNode json = Call.object().put("apiVersion", "v1").put("kind", "Node");
        json.putObject("metadata").put("name", node.name());
        json.putObject("status")
                .putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", node.ready() ? "True" : "False");
        return Optional.of(json);
    }

    @Override
    public Call edit(JsonNode json, SimNode before, SimNode after) {
        throw new UnsupportedOperationException("the model changes no node");
    }
}
