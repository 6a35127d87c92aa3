package dev.rollstream.sim.disorder;

import org.junit.jupiter.api.Test;

/** The figures of {@code status} and {@code audit} are those of the model. */
class FiguresTest {
    private final Seeds seeds = Seeds.parse(System.getProperty("seeds", "1-30"));

    @Test
    void exactlyThroughReleasesRollbacksDeathsAndOutages() {
        seeds.expectEveryInvariant(FiguresStory::of);
    }

    @Test
    void asFarAsTheViewCanKnowUnderEveryFault() {
        seeds.expectEveryInvariant(seed -> {
            Seeds.Run run = Story.of(seed);
            var figures = new FiguresReferee(run.simulation());
            return new Seeds.Run(FiguresTest.class, run.simulation(), run.drawn(), () -> {
                run.story().run();
                figures.audit();
            });
        });
    }
}
