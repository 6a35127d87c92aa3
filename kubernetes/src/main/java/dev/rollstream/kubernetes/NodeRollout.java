package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;

/** The draining or replacement of some nodes. {@link Reductions#nodeRollout} reads and checks its spec. */
@Group("rollstream.dev")
@Plural("noderollouts")
@Version("v1")
public final class NodeRollout extends TreeResource {
    private static final long serialVersionUID = 1L;

    /** spec.asgName, or empty. */
    public String asgName() {
        return spec().path("asgName").stringValue("");
    }

    /** The labels of all its readinessGates. A node counts as ready only when it has every one. */
    public List<Map.Entry<String, String>> readinessLabels() {
        return spec().path("readinessGates")
                .valueStream()
                .flatMap(gate -> gate.path("matchLabels").propertyStream())
                .map(label -> Map.entry(label.getKey(), label.getValue().stringValue("")))
                .toList();
    }
}
