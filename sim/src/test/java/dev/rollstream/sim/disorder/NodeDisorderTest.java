package dev.rollstream.sim.disorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class NodeDisorderTest {
    /** The single ones draw races that few others do. */
    private static final String CI_SEEDS = "1-150,712,2387,2608,2780,7472,8409,8996";

    @Test
    void everySeedKeepsEveryInvariantAndItsDigest() throws IOException {
        var digests = new Digests("node", 150);

        digests.seeds(CI_SEEDS).expectEveryInvariant(digests.recording(NodeDisorderTest::run));

        digests.expectUnchanged();
    }

    @Test
    void theSameSeedGivesTheSameRun() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(traceOf(seed)).isEqualTo(traceOf(seed)).isNotEqualTo(traceOf(seed + 1));
        }
    }

    /** Odd seeds replace a group's instances. Even ones draw Karpenter, a managed group, or machines that nobody provides. */
    private static Seeds.Run run(long seed) {
        return seed % 2 == 1 ? NodeStory.of(seed) : SelectorStory.of(seed);
    }

    private static String traceOf(long seed) {
        Seeds.Run run = run(seed);
        run.story().run();
        return run.world().trace().last(Integer.MAX_VALUE);
    }
}
