package dev.pool.spring.actuate;

import dev.pool.spring.watch.series.Figure;
import dev.pool.spring.watch.series.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Steps as arrays of one length. A step that lacks a figure has null, and a figure that cannot be known is absent. */
final class SeriesJson {
    private SeriesJson() {}

    /** {@code ofPool} says that the executor counts and times its tasks, though perhaps it has had none. */
    static Map<String, Object> of(List<Step> steps, boolean ofPool) {
        Set<Figure> known = EnumSet.range(Figure.SECONDS, Figure.THREADS);
        if (ofPool) {
            known.addAll(EnumSet.range(Figure.FINISHED, Figure.RUN_P99));
        }
        steps.forEach(step -> known.addAll(step.figures().keySet()));
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("time", steps.stream().map(step -> step.end().toEpochMilli()).toList());
        for (Figure figure : known) {
            List<@Nullable Number> values = new ArrayList<>();
            steps.forEach(step -> values.add(number(step.figures().getOrDefault(figure, Double.NaN))));
            json.put(figure.label(), values);
        }
        return json;
    }

    /** With no more digits than the series keeps. */
    static @Nullable Number number(double value) {
        if (Double.isNaN(value)) {
            return null;
        }
        return value == Math.rint(value) ? (Number) (long) value : (Number) (float) value;
    }
}
