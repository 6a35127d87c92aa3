package dev.rollstream.sim.disorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class DisorderTest {
    /** The single ones draw races that few others do. */
    private static final String CI_SEEDS =
            "1-1500,2526,7488,8433,13888,18741,19366,21403,22250,23283,24850,26268,26990,29094,33096,37066,38236,40587,41529,45058,45237,53777,54022,63083,66661,67248,67999,76731,81940,82594,85774,88031,88837,93743";

    @Test
    void everySeedKeepsEveryInvariantAndItsDigest() throws IOException {
        var digests = new Digests("fleet", 300);
        Seeds seeds = digests.seeds(CI_SEEDS);

        Seeds.Totals totals = seeds.expectEveryInvariant(digests.recording(Story::of));

        digests.expectUnchanged();
        if (seeds.count() >= Seeds.parse(CI_SEEDS).count()) {
            assertThat(Fault.values())
                    .allSatisfy(fault -> assertThat(totals.counts()).containsKey("fault " + fault));
        }
    }

    @Test
    void theSameSeedGivesTheSameRun() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(traceOf(seed)).isEqualTo(traceOf(seed)).isNotEqualTo(traceOf(seed + 1));
        }
    }

    private static String traceOf(long seed) {
        Seeds.Run run = Story.of(seed);
        run.story().run();
        return run.world().trace().last(Integer.MAX_VALUE)
                + run.world().cluster().version();
    }
}
