package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;

/** Agones' GameServer. */
@Group("agones.dev")
@Plural("gameservers")
@Version("v1")
public final class GameServer extends TreeResource {
    private static final long serialVersionUID = 1L;

    /** status.state, such as Ready. Empty before Agones has set one. */
    public String state() {
        return status().path("state").stringValue("");
    }

    /** status.nodeName. Empty until its pod has a node. */
    public String nodeName() {
        return status().path("nodeName").stringValue("");
    }
}
