package dev.rollstream.aws;

/** The tags that rollstream puts on instances. The value of each is the key of a NodeRollout. */
public final class InstanceTags {
    /** That rollout is replacing the instance. */
    public static final String CLAIMED_BY = "rollstream.dev/claimed-by";
    /** That rollout has suspended AZRebalance on the instance's group, and owes its resumption. */
    public static final String SUSPENDED_BY = "rollstream.dev/azrebalance-suspended-by";

    private InstanceTags() {}
}
