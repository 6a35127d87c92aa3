package dev.rollstream.sim.disorder;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Plays a range of seeds on all cores, and adds up what happened in them. */
record Seeds(long first, long last) {
    private static final int TRACE_LINES = Integer.getInteger("trace", 40);

    /** {@code failures} is by seed. */
    record Totals(Map<String, Long> counts, NavigableMap<Long, String> failures) {}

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
        var totals = new Totals(new ConcurrentSkipListMap<>(), new ConcurrentSkipListMap<>());
        LongStream.rangeClosed(first, last).parallel().forEach(seed -> play(seed, totals));
        return totals;
    }

    private static void play(long seed, Totals totals) {
        var story = new Story(seed);
        try {
            story.play();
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

    private static String report(long seed, Story story, String failure) {
        return "seed " + seed + " broke " + failure
                + "\nrerun: mvn test -pl sim -am -Dtest=DisorderTest -Dsurefire.failIfNoSpecifiedTests=false -Dseeds="
                + seed
                + "\n" + story.world().trace().last(TRACE_LINES);
    }
}
