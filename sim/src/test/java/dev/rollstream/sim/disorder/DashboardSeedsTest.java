package dev.rollstream.sim.disorder;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DashboardSeedsTest {
    @Test
    void theApiAgreesWithTheModelOrAdmitsThatItDoesNotKnow() {
        Seeds seeds = Seeds.parse(System.getProperty("seeds", "1-20"));

        Seeds.Totals totals = seeds.expectEveryInvariant(seed -> {
            Seeds.Run run = Story.of(seed);
            DashboardReferee.watch(run.simulation(), run.drawn());
            return new Seeds.Run(DashboardSeedsTest.class, run.simulation(), run.drawn(), run.story());
        });

        if (seeds.count() >= 20) {
            assertThat(totals.counts()).containsKeys(DashboardReferee.CHECKS.toArray(String[]::new));
        }
    }
}
