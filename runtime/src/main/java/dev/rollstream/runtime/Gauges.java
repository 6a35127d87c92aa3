package dev.rollstream.runtime;

import dev.rollstream.schemas.RolloutKey;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;

/**
 * Gauges whose series come and go with the rollouts that they measure. Each rollout is measured from a source of the type S.
 *
 * <p>Micrometer's MultiGauge changes a value by removing its series and adding it again. A scrape between the two would
 * miss the series, and so reset an alert's timer.
 */
public final class Gauges<S> {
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

    private record Measured<S>(S source, Map<Series, Shown> series) {}

    private final MeterRegistry meters;
    private final BiFunction<RolloutKey, S, Map<Series, Number>> measure;
    private final Map<RolloutKey, Measured<S>> rollouts = new HashMap<>();

    public Gauges(MeterRegistry meters, BiFunction<RolloutKey, S, Map<Series, Number>> measure) {
        this.meters = meters;
        this.measure = measure;
    }

    /** From now on these rollouts are served, and no other. Most are at rest, so only a changed source is measured. */
    public synchronized void show(Map<RolloutKey, S> sources) {
        sources.forEach(this::show);
        rollouts.keySet().stream()
                .filter(key -> !sources.containsKey(key))
                .toList()
                .forEach(this::withdraw);
    }

    public synchronized void show(RolloutKey key, S source) {
        Measured<S> last = rollouts.get(key);
        if (last == null || !last.source().equals(source)) {
            Map<Series, Shown> shown = last == null ? new HashMap<>() : last.series();
            update(shown, measure.apply(key, source));
            rollouts.put(key, new Measured<>(source, shown));
        }
    }

    public synchronized void withdraw(RolloutKey key) {
        Measured<S> last = rollouts.remove(key);
        if (last != null) {
            update(last.series(), Map.of());
        }
    }

    private void update(Map<Series, Shown> shown, Map<Series, Number> values) {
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
