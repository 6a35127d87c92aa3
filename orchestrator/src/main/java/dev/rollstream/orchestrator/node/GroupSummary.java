package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Input;
import dev.rollstream.orchestrator.fleet.Outbox;
import dev.rollstream.orchestrator.view.Group;
import dev.rollstream.orchestrator.view.Kind;
import dev.rollstream.orchestrator.view.NodeSpec;
import org.jspecify.annotations.Nullable;

/**
 * All that is remembered of one node rollout.
 *
 * @param synced whether a whole snapshot has said if the resource exists
 */
public record GroupSummary(
        @Nullable NodeSpec spec, @Nullable Group group, boolean synced, boolean fresh, Recollection memory) {
    public static final GroupSummary EMPTY =
            new GroupSummary(null, null, false, false, new Recollection(null, Outbox.EMPTY, null, 0, 0));

    /** What one decision leaves for the next. */
    public record Recollection(
            @Nullable Run run,
            Outbox outbox,
            GroupReport.@Nullable Published published,
            long unsyncedSince,
            long goneSince) {}

    public GroupSummary fold(Input input) {
        if (input instanceof Input.Changed change) {
            return change.after() instanceof Group || change.before() instanceof Group
                    ? new GroupSummary(spec, (Group) change.after(), synced, fresh, memory)
                    : new GroupSummary((NodeSpec) change.after(), group, synced, fresh, memory);
        } else if (input instanceof Input.Synced sync) {
            return new GroupSummary(spec, group, sync.kind() == Kind.ROLLOUT ? sync.whole() : synced, fresh, memory);
        } else if (input instanceof Input.Freshness freshness) {
            return new GroupSummary(spec, group, synced, freshness.fresh(), memory);
        }
        Outbox outbox = memory.outbox().hearing((Input.Answered) input);
        return new GroupSummary(
                spec,
                group,
                synced,
                fresh,
                new Recollection(memory.run(), outbox, memory.published(), memory.unsyncedSince(), memory.goneSince()));
    }

    /** Whether decisions rest on polls of the group, so that the view is stale when those stop. */
    public boolean restsOnPolls() {
        return spec != null
                && group != null
                && group.answers(spec)
                && (memory.run() == null || !memory.run().isComplete());
    }
}
