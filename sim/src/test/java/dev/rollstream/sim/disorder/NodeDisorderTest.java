package dev.rollstream.sim.disorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NodeDisorderTest {
    private static final String CI_SEEDS = "1-600";
    private static final int TRACES_SHOWN = 3;

    @Test
    void everySeedKeepsEveryInvariant() {
        Seeds seeds = Seeds.parse(System.getProperty("seeds", CI_SEEDS));
        long began = System.nanoTime();
        Duration cpuBefore = cpuTime();

        Seeds.Totals totals = seeds.play(NodeStory::of);

        totals.counts().forEach((what, times) -> System.out.printf("%,12d  %s%n", times, what));
        System.out.printf(
                "%,d seeds with nodes in %d s (%d s of CPU), %d failed%n",
                seeds.count(),
                Duration.ofNanos(System.nanoTime() - began).toSeconds(),
                cpuTime().minus(cpuBefore).toSeconds(),
                totals.failures().size());
        assertThat(seeds.count()).isPositive();
        assertThat(totals.failures().keySet())
                .withFailMessage(() -> "failed: " + totals.failures().keySet() + "\n\n"
                        + totals.failures().values().stream()
                                .limit(TRACES_SHOWN)
                                .collect(Collectors.joining("\n\n")))
                .isEmpty();
    }

    @Test
    void theSameSeedGivesTheSameRun() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(traceOf(seed)).isEqualTo(traceOf(seed)).isNotEqualTo(traceOf(seed + 1));
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private static String traceOf(long seed) {
        Seeds.Run run = NodeStory.of(seed);
        run.story().run();
        return run.world().trace().last(Integer.MAX_VALUE);
    }
}
