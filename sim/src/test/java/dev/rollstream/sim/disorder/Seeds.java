package dev.rollstream.sim.disorder;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Plays a range of seeds on all cores, and adds up what happened in them. */
record Seeds(long first, long last) {
    private static final int TRACE_LINES = Integer.getInteger("trace", 40);

    /** {@code failures} is by seed. */
    record Totals(Map<String, Long> counts, NavigableMap<Long, String> failures) {}

    /** One seed's story, and the test that plays it. {@code drawn} fills as it is played. */
    record Run(Class<?> test, Surroundings world, List<String> drawn, Runnable story) {}

    /** From "17" or "1-10000". */
    static Seeds parse(String range) {
        if (!range.matches("\\d{1,18}(-\\d{1,18})?")) {
            throw new IllegalArgumentException("expected seeds such as 17 or 1-10000, and found " + range);
        }
        String[] ends = range.split("-", -1);
        return new Seeds(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
    }

    long count() {
        return Math.max(0, last - first + 1);
    }

    Totals play() {
        return play(seed -> {
            var story = new Story(seed);
            return new Run(DisorderTest.class, story.world(), story.drawn(), story::play);
        });
    }

    Totals play(LongFunction<Run> runs) {
        var totals = new Totals(new ConcurrentSkipListMap<>(), new ConcurrentSkipListMap<>());
        LongStream.rangeClosed(first, last).parallel().forEach(seed -> play(seed, runs.apply(seed), totals));
        return totals;
    }

    private static void play(long seed, Run story, Totals totals) {
        try {
            story.story().run();
        } catch (Violation violation) {
            totals.failures.put(seed, report(seed, story, violation.getMessage()));
        } catch (RuntimeException e) {
            totals.failures.put(
                    seed,
                    report(
                            seed,
                            story,
                            Violation.Invariant.NOTHING_THROWS + ": " + e + " at "
                                    + Stream.of(e.getStackTrace()).limit(5).toList()));
        }
        story.world()
                .faults()
                .struck()
                .forEach((fault, times) -> totals.counts.merge("fault " + fault, times, Long::sum));
        story.drawn().forEach(what -> totals.counts.merge(what, 1L, Long::sum));
    }

    private static String report(long seed, Run story, String failure) {
        return "seed " + seed + " broke " + failure
                + "\nrerun: mvn test -pl sim -am -Dtest=" + story.test().getSimpleName()
                + " -Dsurefire.failIfNoSpecifiedTests=false -Dseeds="
                + seed
                + "\n" + story.world().trace().last(TRACE_LINES);
    }
}
