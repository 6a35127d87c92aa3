package dev.rollstream.cli.journal;

import dev.rollstream.audit.Audit;
import dev.rollstream.audit.AuditEvent;
import dev.rollstream.schemas.Json;
import dev.rollstream.schemas.RolloutKey;
import java.io.PrintWriter;
import tools.jackson.databind.node.ObjectNode;

/** An audit for programs. An event has the fields of its detail beside its own. */
final class AuditJson implements AuditOutput {
    private final StreamedJson json;

    AuditJson(PrintWriter out) {
        json = new StreamedJson(out, "events");
    }

    @Override
    public void event(AuditEvent event) {
        ObjectNode object = Json.object()
                .putPOJO("at", event.at())
                .put("sequence", event.sequence())
                .put("type", AuditOutput.nameOf(event.type()))
                .put("text", event.text())
                .put("milestone", event.isMilestone());
        AuditEvent.Detail detail = event.detail();
        json.add(detail == null ? object : object.setAll(Json.object(detail)));
    }

    @Override
    public void finish(RolloutKey key, Audit.Ending ending, long unreadable) {
        String table = key.isNodes() ? "instances" : "revisions";
        json.finish(Json.object()
                .putPOJO("rollout", key)
                .putPOJO(table, key.isNodes() ? ending.departures() : ending.releases())
                .put(table + "LeftOut", ending.leftOut())
                .putPOJO("deaths", ending.deaths())
                .put("unreadable", unreadable));
    }
}
