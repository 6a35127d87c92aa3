package dev.rollstream.core.fleet.view;

import dev.rollstream.core.autoscale.Autoscaler;
import dev.rollstream.core.rollout.Resource;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A FleetRollout.
 *
 * @param settings a hash of what sets copy from the spec
 * @param claimed whether it has rollstream's finalizer
 * @param problem why the spec cannot be used, when none before it could; the fields that come from it then mean nothing
 * @param editProblem why the spec cannot be used, when the fields are those of the last one that could
 * @param outline null while the spec as it is written cannot be used
 */
@RecordBuilder
public record FleetSpec(
        String uid,
        long generation,
        String revision,
        List<String> images,
        Sizing sizing,
        Strategy strategy,
        int minReadySeconds,
        ReleaseSpec rules,
        int revisionHistoryLimit,
        String settings,
        boolean overflow,
        boolean claimed,
        boolean deleting,
        @Nullable Recorded recorded,
        @Nullable String problem,
        @Nullable String editProblem,
        Map<String, String> labels,
        @Nullable TemplateOutline outline)
        implements Resource {

    /**
     * What the resource remembers, so that a rollout outlives Kafka's data and a restore from a backup.
     *
     * @param updatedAt 0 for a restored resource that has no status yet
     * @param desired null if that was not kept
     * @param copied whether it was written in another namespace
     */
    public record Recorded(
            long updatedAt,
            String target,
            @Nullable String stable,
            long startedAt,
            int readyAtStart,
            int roomAtStart,
            int lowestReady,
            @Nullable Integer desired,
            @Nullable ReleaseReport release,
            boolean copied) {}

    public long minReadyMillis() {
        return minReadySeconds * 1000L;
    }

    /** Whether one of its checks or webhooks has this signal. */
    boolean asks(String signalId) {
        return rules.checks().stream().anyMatch(check -> check.signalId().equals(signalId))
                || (sizing instanceof Sizing.Automatic automatic
                        && automatic.autoscaler().chain().stream()
                                .anyMatch(
                                        entry -> Autoscaler.signalId(entry.id()).equals(signalId)));
    }

    @Override
    public long statusAt() {
        return recorded == null ? 0 : recorded.updatedAt();
    }

    @Override
    public long lastOrder() {
        return rules.lastOrder();
    }
}
