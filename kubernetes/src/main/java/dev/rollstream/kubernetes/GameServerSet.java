package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import tools.jackson.databind.JsonNode;

/** Agones' GameServerSet. */
@Group("agones.dev")
@Plural("gameserversets")
@Version("v1")
public final class GameServerSet extends TreeResource {
    private static final long serialVersionUID = 1L;

    /** spec.replicas. Agones' CRD gives it no maximum, so one that does not fit counts as the largest int. */
    public int replicas() {
        JsonNode replicas = spec().path("replicas");
        return replicas.isNumber() ? Math.max(0, replicas.asInt(Integer.MAX_VALUE)) : 0;
    }

    public JsonNode template() {
        return spec().path("template");
    }
}
