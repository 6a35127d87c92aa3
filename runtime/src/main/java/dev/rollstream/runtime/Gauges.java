package dev.rollstream.runtime;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gauges whose series come and go with what they measure.
 *
 * <p>Micrometer's MultiGauge changes a value by removing its series and adding it again. A scrape between the two would
 * miss the series, and so reset an alert's timer.
 */
public final class Gauges {
    /** A counter's series has a total that is kept elsewhere, and that falls only when it begins again. */
    public record Metric(String name, String description, boolean counter) {
        public Metric(String name, String description) {
            this(name, description, false);
        }

        public Series of(Tags labels) {
            return new Series(this, labels);
        }
    }

    public record Series(Metric metric, Tags labels) {}

    private record Shown(Meter meter, AtomicLong value) {}

    private final MeterRegistry meters;
    private final Map<Series, Shown> shown = new HashMap<>();

    public Gauges(MeterRegistry meters) {
        this.meters = meters;
    }

    /** From now on these series are served, and no other that was given before. */
    public synchronized void show(Map<Series, ? extends Number> values) {
        values.forEach((series, value) -> shown.computeIfAbsent(series, unknown -> register(series, value.longValue()))
                .value()
                .set(value.longValue()));
        shown.entrySet().removeIf(entry -> {
            boolean gone = !values.containsKey(entry.getKey());
            if (gone) {
                meters.remove(entry.getValue().meter());
            }
            return gone;
        });
    }

    private Shown register(Series series, long first) {
        var value = new AtomicLong(first);
        if (series.metric().counter()) {
            return new Shown(
                    FunctionCounter.builder(series.metric().name(), value, AtomicLong::get)
                            .description(series.metric().description())
                            .tags(series.labels())
                            .register(meters),
                    value);
        }
        Gauge gauge = Gauge.builder(series.metric().name(), value, AtomicLong::get)
                .description(series.metric().description())
                .tags(series.labels())
                .register(meters);
        return new Shown(gauge, value);
    }
}
