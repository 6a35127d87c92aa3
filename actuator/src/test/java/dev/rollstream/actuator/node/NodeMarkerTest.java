package dev.rollstream.actuator.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollstream.schemas.avro.Outcome;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeMarkerTest extends NodeBench {
    @Test
    void onlyTheNodeOfAClaimedInstanceIsCordoned() {
        expect(mark("n2", TAINTED), Outcome.APPLIED);
        expectNoWrite(mark("n2", CORDONED), Outcome.REFUSED, "i-2 InService and unclaimed");
        cloud.setTag("i-2", Cloud.Tag.CLAIM, US);
        expect(mark("n2", CORDONED), Outcome.APPLIED, "cordoned");
        expectNoWrite(mark("n2", CORDONED), Outcome.UNCHANGED);
    }

    @Test
    void aConflictIsRetriedFromAFreshRead() {
        faults.before.put("markNode", () -> cluster.node("n2", "i-2", NONE));
        expect(mark("n2", TAINTED), Outcome.APPLIED);

        assertThat(faults.writes).hasSize(2);
        assertThat(cluster.nodes.get("n2").marks()).isEqualTo(TAINTED);
    }

    @Test
    void aNodeThatIsGoneNeedsNothing() {
        expectNoWrite(mark("n9", CORDONED), Outcome.UNCHANGED, "gone");
    }

    @Test
    void anotherRolloutsNodeIsLeftAlone() {
        cluster.nodes.put("n2", new LiveNode("n2", "uid", 1, "i-2", NONE, null, THEM, null, false, false, Map.of()));
        expectNoWrite(mark("n2", SHIELDED), Outcome.REFUSED, THEM);
        expectNoWrite(mark("n2", NONE), Outcome.UNCHANGED);
    }

    @Test
    void aPausedRolloutMayShieldButADeletedOneMayNot() {
        spec.setDeleting(true);
        expectNoWrite(mark("n2", SHIELDED), Outcome.REFUSED, "being deleted");
        spec.setDeleting(false);
        spec.setPaused(true);
        expect(mark("n2", SHIELDED), Outcome.APPLIED);
    }
}
