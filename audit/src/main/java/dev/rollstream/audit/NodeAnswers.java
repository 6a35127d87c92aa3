package dev.rollstream.audit;

import dev.rollstream.schemas.avro.InstanceStatus;
import dev.rollstream.schemas.avro.NodeStatus;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RolloutState;

/** The {@link Briefing} of a NodeRollout, which knows only of the matches on the nodes that it drains. */
final class NodeAnswers {
    private NodeAnswers() {}

    static Briefing briefing(RolloutState state, NodeStatus nodes) {
        Remedy remedy = remedy(state, nodes);
        int matches = Math.max(
                nodes.getMatches(),
                nodes.getWorking().stream().mapToInt(InstanceStatus::getMatches).sum());
        return new Briefing(
                remedy.urgency(),
                matches == 0
                        ? "No match is on a node that is being drained."
                        : "The drain waits for " + ReleaseWording.matches(matches) + ", and ends none.",
                Wording.count(nodes.getInstances(), "node") + ", with " + nodes.getOutdated() + " still to go",
                remedy.problem(),
                remedy.next(),
                remedy.command());
    }

    private static Remedy remedy(RolloutState state, NodeStatus nodes) {
        if (state.getPhase() == Phase.Stalled) {
            return Remedy.watch("It cannot go on: " + state.getMessage(), "Mend that, and it goes on by itself.", null);
        } else if (nodes.getOverdue() > 0) {
            return FleetAdvice.overdue(nodes.getOverdue());
        } else if (state.getPhase() == Phase.Paused) {
            return Remedy.watch(null, "It is paused. Set spec.paused to false when it is to go on.", null);
        }
        return Remedy.none(state.getPhase() == Phase.Complete ? "" : "It goes on by itself.");
    }
}
