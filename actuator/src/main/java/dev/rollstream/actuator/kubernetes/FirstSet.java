package dev.rollstream.actuator.kubernetes;

import dev.rollstream.actuator.fleet.ObjectNames;
import dev.rollstream.kubernetes.FleetRollout;
import dev.rollstream.kubernetes.Revisions;
import tools.jackson.databind.node.ObjectNode;

/** The GameServerSet that the actuator would open for a spec's template, for a dry run of it. */
public final class FirstSet {
    private FirstSet() {}

    public static ObjectNode of(FleetRollout rollout) {
        String revision = Revisions.of(rollout.template());
        String name = ObjectNames.set(rollout.getMetadata().getName(), revision, 1);
        return Manifests.set(rollout, name, revision, new SetRequests.ReleasedTemplate(rollout.template(), ""), 0);
    }
}
