package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import tools.jackson.databind.JsonNode;

/** Agones' own Fleet, which rollstream only observes. {@link NativeReductions#fleet} reads it. */
@Group("agones.dev")
@Plural("fleets")
@Version("v1")
public final class Fleet extends TreeResource {
    /** With the value "true", it lets rollstream free the Fleet's stranded servers. */
    public static final String REPAIR_ANNOTATION = "rollstream.dev/repair-finalizers";

    private static final long serialVersionUID = 1L;

    public JsonNode template() {
        return spec().path("template");
    }

    public boolean asksForRepairs() {
        return Marks.annotation(this, REPAIR_ANNOTATION).equals("true");
    }
}
