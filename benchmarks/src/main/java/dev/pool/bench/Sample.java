package dev.pool.bench;

import java.util.LinkedHashMap;
import java.util.Map;

/** What one fork measured: values by the headings of their figures, in the order of measurement. */
record Sample(Map<String, Double> values) {
    Sample() {
        this(new LinkedHashMap<>());
    }

    Sample with(Figure figure, double value) {
        values.put(figure.heading(), value);
        return this;
    }
}
