package dev.pool.bench.measure;

import java.util.LinkedHashMap;
import java.util.Map;

/** What one fork measured: values by the headings of their figures, in the order of measurement. */
public record Sample(Map<String, Double> values) {
    public Sample() {
        this(new LinkedHashMap<>());
    }

    public Sample with(Figure figure, double value) {
        values.put(figure.heading(), value);
        return this;
    }
}
