package dev.rollstream.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * A bounded series that gets coarser with age.
 *
 * <p>Thinning keeps two samples of each stretch: the one with the fewest Ready servers, so that no dip is hidden, and the
 * last, so that a dip is not drawn as lasting longer than it did.
 */
final class Samples {
    static final Duration LONGEST = Duration.ofDays(7);
    static final int STRETCHES_PER_CHART = 300;
    /** Thinning leaves about 1,100 of a week with a sample every second. */
    static final int MOST_KEPT = 2_000;

    private static final int AGE_PER_STRETCH = 50;
    private static final long SHORTEST_STRETCH_MILLIS = 1_000;

    private List<Sample> kept = new ArrayList<>();

    void add(Sample sample) {
        // Time goes back only for a new resource of the same name, on a clock that is behind.
        if (!kept.isEmpty() && !sample.at().isAfter(kept.get(kept.size() - 1).at())) {
            kept.removeIf(earlier -> !earlier.at().isBefore(sample.at()));
        }
        kept.add(sample);
        if (kept.size() > MOST_KEPT) {
            long now = sample.at().toEpochMilli();
            kept = thin(
                    from(sample.at().minus(LONGEST), kept),
                    at -> at + Math.max(SHORTEST_STRETCH_MILLIS, (now - at) / AGE_PER_STRETCH));
        }
    }

    void clear() {
        kept.clear();
    }

    /** Begins with the sample that held at that time, and ends with {@code latest} unless a later one is known. */
    List<Sample> since(Instant since, Sample latest) {
        List<Sample> all = new ArrayList<>(kept);
        if (all.isEmpty() || latest.at().isAfter(all.get(all.size() - 1).at())) {
            all.add(latest);
        }
        // Stretches are aligned to the clock, so that a chart that is drawn again keeps the same samples.
        Instant first = since.isAfter(all.get(0).at()) ? since : all.get(0).at();
        long span = Duration.between(first, all.get(all.size() - 1).at()).toMillis();
        long stretch = 2 * Long.highestOneBit(Math.max(1, span / STRETCHES_PER_CHART));
        return thin(from(since, all), at -> (at / stretch + 1) * stretch);
    }

    private static List<Sample> from(Instant since, List<Sample> samples) {
        int first = 0;
        while (first + 1 < samples.size() && !samples.get(first + 1).at().isAfter(since)) {
            first++;
        }
        return samples.subList(first, samples.size());
    }

    private static List<Sample> thin(List<Sample> samples, LongUnaryOperator endOfStretch) {
        List<Sample> thinned = new ArrayList<>();
        int next = 0;
        while (next < samples.size()) {
            Sample lowest = samples.get(next);
            Sample last = lowest;
            long end = endOfStretch.applyAsLong(lowest.at().toEpochMilli());
            for (next++; next < samples.size() && samples.get(next).at().toEpochMilli() < end; next++) {
                last = samples.get(next);
                lowest = last.ready() < lowest.ready() ? last : lowest;
            }
            thinned.add(lowest);
            if (!last.equals(lowest)) {
                thinned.add(last);
            }
        }
        return thinned;
    }
}
