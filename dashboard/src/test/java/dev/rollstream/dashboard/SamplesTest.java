package dev.rollstream.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.rollstream.schemas.avro.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Samples samples = new Samples();

    @Test
    void aWeekOfSecondsIsBoundedAndStillShowsADipOfOneSecondAsShort() {
        int week = (int) Samples.LONGEST.toSeconds();
        for (int second = 0; second <= week; second++) {
            samples.add(sample(second, second == 100_000 ? 1 : 20 + second % 5));
        }

        List<Sample> chart = samples.since(START, sample(week, 20));

        assertThat(samples).extracting("kept").asInstanceOf(LIST).hasSizeLessThanOrEqualTo(Samples.MOST_KEPT);
        assertThat(chart)
                .hasSizeBetween(100, 2 * Samples.STRETCHES_PER_CHART + 4)
                .contains(sample(100_000, 1));
        Sample recovery = chart.get(chart.indexOf(sample(100_000, 1)) + 1);
        assertThat(Duration.between(START.plusSeconds(100_000), recovery.at())).isLessThan(Duration.ofHours(4));
        assertThat(samples.since(START.plusSeconds(week - 30), sample(week, 20)))
                .hasSize(31);
    }

    @Test
    void aChartBeginsWithWhatHeldAtItsStartAndEndsWithTheLatestState() {
        List.of(sample(0, 1), sample(10, 2), sample(500, 3)).forEach(samples::add);

        assertThat(samples.since(START.plusSeconds(400), sample(510, 4)))
                .containsExactly(sample(10, 2), sample(500, 3), sample(510, 4));
        assertThat(samples.since(START.plusSeconds(900), sample(10, 2))).containsExactly(sample(500, 3));
    }

    @Test
    void aHistoryThatIsShorterThanWhatWasAskedForKeepsItsDetail() {
        List<Sample> all = IntStream.range(0, 30)
                .mapToObj(second -> sample(second, second % 7))
                .toList();
        all.forEach(samples::add);

        assertThat(samples.since(START.minusSeconds(3_600), all.get(29))).isEqualTo(all);
    }

    @Test
    void timeNeverRunsBackwards() {
        List.of(sample(0, 1), sample(20, 2), sample(10, 3)).forEach(samples::add);

        assertThat(samples.since(START, sample(10, 3))).containsExactly(sample(0, 1), sample(10, 3));
    }

    private static Sample sample(int second, int ready) {
        return new Sample(
                START.plusSeconds(second), Phase.Complete, true, 0, List.of(new Sample.Servers("a", ready, 0)), null);
    }
}
