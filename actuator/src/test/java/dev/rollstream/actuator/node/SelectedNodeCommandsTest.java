package dev.rollstream.actuator.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.kubernetes.ReducedClaim;
import dev.rollstream.schemas.avro.Command;
import dev.rollstream.schemas.avro.CommandAction;
import dev.rollstream.schemas.avro.DeleteNodeClaim;
import dev.rollstream.schemas.avro.NodeMarks;
import dev.rollstream.schemas.avro.NodeVerb;
import dev.rollstream.schemas.avro.Outcome;
import dev.rollstream.schemas.avro.ServerPhase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the actuator checks again, live, for a rollout with a nodeSelector. */
class SelectedNodeCommandsTest extends NodeBench {
    private static final NodeMarks FOLLOWED = new NodeMarks(false, false, false, true, false, false, false);
    private static final NodeMarks DRAINED = new NodeMarks(true, false, true, false, true, false, false);

    SelectedNodeCommandsTest() {
        spec.setAsgName("");
        spec.setNodeSelector("pool=game");
        cluster.claims.put("c1", claim("c1", "n1", false));
        cluster.claims.put("c2", claim("c2", "n2", false));
    }

    @Test
    void aClaimIsDeletedOnceAndOnlyWhenItsNodeIsCordonedAndEmpty() {
        expectNoWrite(delete("c2", "n2", true), Outcome.REFUSED, "cordoned");
        expectNoWrite(delete("c2", "n1", true), Outcome.REFUSED, "belongs to n2");
        cluster.server("match", "n1", ServerPhase.ALLOCATED, null, false);
        expectNoWrite(delete("c1", "n1", true), Outcome.REFUSED, "match");
        cluster.pods.clear();
        cluster.pod("api", "n1", NodePod.Role.OTHER, false);
        expectNoWrite(delete("c1", "n1", false), Outcome.REFUSED, "api");

        expect(delete("c1", "n1", true), Outcome.APPLIED);
        assertThat(cluster.claims).containsOnlyKeys("c2");
        expectNoWrite(delete("c1", "n1", true), Outcome.UNCHANGED);
    }

    @Test
    void doNotDisruptKeepsAClaimAndAPod() {
        cluster.claims.put("c1", claim("c1", "n1", true));
        expectNoWrite(delete("c1", "n1", true), Outcome.REFUSED, "do-not-disrupt");

        var job = new NodePod("games", "job", "uid", NodePod.Role.OTHER, false, null, true);
        cluster.pods.put(job, "n1");
        expect(onNode(NodeVerb.EVICT_PODS, "n1"), Outcome.REFUSED, "do-not-disrupt");
        assertThat(cluster.pods).containsKey(job);
    }

    @Test
    void aNodeIsNotMarkedOnceItHasBeenUncordonedOrHasLeftTheSelector() {
        expectNoWrite(mark("n2", FOLLOWED), Outcome.REFUSED, "found it open");

        spec.setNodeSelector("pool=other");
        expectNoWrite(mark("n2", CORDONED), Outcome.REFUSED, "pool=other");
        expect(mark("n1", NONE), Outcome.APPLIED);
    }

    @Test
    void aNodeIsNotLabelledAsDrainedUnderAGameServer() {
        cluster.server("match", "n1", ServerPhase.ALLOCATED, null, false);

        expectNoWrite(mark("n1", DRAINED), Outcome.REFUSED, "match");
    }

    @Test
    void aLateCommandToFollowDoesNotTakeOffTheRolloutsOwnCordon() {
        expectNoWrite(mark("n1", FOLLOWED), Outcome.REFUSED, "this rollout's own");
        expectNoWrite(
                mark("n1", new NodeMarks(false, false, false, true, true, false, false)),
                Outcome.REFUSED,
                "this rollout's own");
    }

    @Test
    void aLateCommandDoesNotCordonANodeThatIsBeingRemoved() {
        cluster.nodes.put(
                "n2",
                new LiveNode("n2", "uid", 1, null, FOLLOWED, null, null, null, true, true, Map.of("pool", "game")));

        expectNoWrite(mark("n2", CORDONED), Outcome.REFUSED, "being removed");
    }

    @Test
    void aLateCommandDoesNotUndoTheMarksOfANewerOne() {
        Command late = mark("n1", CORDONED);
        late.setIssuedAt(NOW.minusMillis(1));
        expect(mark("n1", DRAINED), Outcome.APPLIED);

        expectNoWrite(late, Outcome.REFUSED, "decided later");
    }

    @Test
    void marksFromAClockThatIsAheadHoldNothingUp() {
        cluster.node("n1", "i-1", DRAINED, NOW.plusSeconds(3_600));

        expect(mark("n1", NONE), Outcome.APPLIED);
    }

    private static ReducedClaim claim(String name, String node, boolean doNotDisrupt) {
        return new ReducedClaim(name, "uid-" + name, node, true, false, doNotDisrupt, null);
    }

    private static Command delete(String claim, String node, boolean abandonPods) {
        return command(CommandAction.newBuilder().setDeleteNodeClaim(new DeleteNodeClaim(claim, node, abandonPods)));
    }
}
