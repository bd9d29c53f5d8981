package dev.pool.spring.watch.series;

import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;

/**
 * What happened in a stretch of time.
 *
 * @param end when it ended
 * @param figures those that are known
 */
public record Step(Instant end, Map<Figure, Double> figures) {
    /** Adds nothing to another step. */
    public static final Step NONE = new Step(Instant.EPOCH, Map.of());

    /**
     * Reads a figure that is a whole number.
     *
     * @param figure which one
     * @return its value, or 0 if it is not known
     */
    public long get(Figure figure) {
        return Math.round(figures.getOrDefault(figure, 0.0));
    }

    /**
     * Joins two steps.
     *
     * @param later the one that follows
     * @return one that covers both
     */
    public Step then(Step later) {
        Map<Figure, Double> joined = new EnumMap<>(Figure.class);
        joined.putAll(figures);
        later.figures.forEach((figure, value) -> joined.merge(figure, value, figure::merge));
        return new Step(later.end, joined);
    }
}
