package dev.rollstream.aws;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An Auto Scaling group. Its sizes are in units of capacity, which are instances unless it has weights.
 *
 * @param suspended its suspended processes
 * @param managedBy the EKS managed node group that it belongs to
 * @param templateProblem why it is not known what the group would launch. No instance looks outdated then, and all
 *     else is as good as ever, so work can still be undone.
 * @param instances sorted by id, without those in a warm pool
 */
public record Group(
        String name,
        int desired,
        int min,
        int max,
        Set<String> suspended,
        @Nullable String managedBy,
        @Nullable String templateProblem,
        List<GroupInstance> instances)
        implements GroupReading {
    public static final String LAUNCH = "Launch";
    public static final String AZ_REBALANCE = "AZRebalance";

    public Group {
        suspended = Set.copyOf(suspended);
        instances = List.copyOf(instances);
    }

    public Optional<GroupInstance> instance(String id) {
        return instances.stream().filter(instance -> instance.id().equals(id)).findFirst();
    }
}
