package dev.rollstream.aws;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance of a group.
 *
 * @param lifecycle its LifecycleState as AWS writes it, which may be one that is unknown here
 * @param weight the units of desired capacity that it fills
 * @param launchedFrom its launch configuration, or its launch template and version number, in words
 * @param wanted what the group would launch its type from now, in the same words. Any of them is up to date.
 * @param launchedAt null while EC2 does not list it, and then its tags are unknown too
 * @param dead whether EC2 has it as shutting down or terminated, whatever the group says
 * @param claimedBy its {@link InstanceTags#CLAIMED_BY} tag
 * @param suspendedBy its {@link InstanceTags#SUSPENDED_BY} tag
 */
public record GroupInstance(
        String id,
        String zone,
        String lifecycle,
        int weight,
        String launchedFrom,
        List<String> wanted,
        @Nullable Instant launchedAt,
        boolean dead,
        @Nullable String claimedBy,
        @Nullable String suspendedBy) {
    public GroupInstance {
        wanted = List.copyOf(wanted);
    }
}
