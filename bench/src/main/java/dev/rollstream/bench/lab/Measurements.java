package dev.rollstream.bench.lab;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Measurements of one thing. Thread-safe. */
public final class Measurements {
    private final List<Double> values = new ArrayList<>();

    /** Those of all the parts, which must be complete. */
    public static Measurements of(List<Measurements> parts) {
        var all = new Measurements();
        parts.forEach(part -> all.values.addAll(part.values));
        return all;
    }

    public synchronized void add(double value) {
        values.add(value);
    }

    public synchronized int count() {
        return values.size();
    }

    public double median() {
        return percentile(50);
    }

    /** By nearest rank. */
    public synchronized double percentile(int percent) {
        Checks.require(!values.isEmpty(), "nothing was measured");
        Collections.sort(values);
        return values.get(Math.max(0, (values.size() * percent + 99) / 100 - 1));
    }
}
