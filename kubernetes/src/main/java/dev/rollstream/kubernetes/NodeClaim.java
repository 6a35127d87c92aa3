package dev.rollstream.kubernetes;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import tools.jackson.databind.JsonNode;

/** Karpenter's request for one machine. A cluster need not have this kind. */
@Group("karpenter.sh")
@Plural("nodeclaims")
@Version("v1")
public final class NodeClaim extends CustomResource<JsonNode, JsonNode> {
    /** The label that Karpenter gives its Nodes. */
    public static final String NODE_POOL = "karpenter.sh/nodepool";

    /**
     * With "true" on a Node, Karpenter passes over it. A NodeClaim's is copied to its Node at registration, and is not read
     * after that. On a pod, Karpenter does not evict the pod.
     */
    public static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    /** When Karpenter deletes the pods that are left, whatever protects them. */
    public static final String TERMINATION_TIME = "karpenter.sh/nodeclaim-termination-timestamp";

    private static final long serialVersionUID = 1L;
}
