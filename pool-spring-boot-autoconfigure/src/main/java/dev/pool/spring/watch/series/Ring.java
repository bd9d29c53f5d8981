package dev.pool.spring.watch.series;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The latest steps of one width. A step's time follows from its place, and a figure takes four bytes a step from when it
 * is first known. NaN stands for unknown. Not thread-safe.
 */
final class Ring {
    private final int length;
    private final int stepSeconds;
    private final Map<Figure, float[]> columns = new EnumMap<>(Figure.class);

    /** Where the newest step is, and the second of the epoch that was last added to it. */
    private int newest;

    private long latestSecond;

    Ring(int length, int stepSeconds) {
        this.length = length;
        this.stepSeconds = stepSeconds;
    }

    private long numberOf(long second) {
        return Math.floorDiv(second + stepSeconds - 1, stepSeconds);
    }

    /** If the clock has been set back, all that is here moves back with it. */
    void add(Step step) {
        long second = step.end().getEpochSecond();
        long passed = numberOf(second) - numberOf(latestSecond);
        long fresh = passed < 0 ? 1 : Math.min(passed, length);
        for (; fresh > 0 && !columns.isEmpty(); fresh--) {
            newest = (newest + 1) % length;
            columns.values().forEach(column -> column[newest] = Float.NaN);
        }
        latestSecond = second;
        step.figures().forEach((figure, value) -> {
            float[] column = columns.computeIfAbsent(figure, first -> newColumn());
            column[newest] = (float) (Float.isNaN(column[newest]) ? value : figure.merge(column[newest], value));
        });
    }

    private float[] newColumn() {
        float[] column = new float[length];
        Arrays.fill(column, Float.NaN);
        return column;
    }

    boolean reaches(Instant time) {
        return numberOf(latestSecond) - numberOf(time.getEpochSecond()) <= length;
    }

    /** The observed steps that ended after a time, oldest first. The newest may be under way. */
    List<Step> after(Instant time) {
        List<Step> steps = new ArrayList<>();
        float[] observed = columns.get(Figure.SECONDS);
        for (int age = length - 1; observed != null && age >= 0; age--) {
            int index = Math.floorMod(newest - age, length);
            long end = Math.min(latestSecond, (numberOf(latestSecond) - age) * stepSeconds);
            if (end > time.getEpochSecond() && observed[index] > 0) {
                steps.add(new Step(Instant.ofEpochSecond(end), figuresAt(index)));
            }
        }
        return steps;
    }

    private Map<Figure, Double> figuresAt(int index) {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        columns.forEach((figure, column) -> {
            if (!Float.isNaN(column[index])) {
                figures.put(figure, (double) column[index]);
            }
        });
        return figures;
    }

    /** One figure's largest value in each of {@code parts} spans of {@code steps} steps, up to the newest step. */
    float[] peaks(Figure figure, int parts, int steps) {
        float[] peaks = new float[parts];
        Arrays.fill(peaks, Float.NaN);
        float[] column = columns.get(figure);
        // The spans lie on multiples of their width, so that a peak stays in the one that it fell into.
        int unborn = steps - 1 - Math.floorMod(numberOf(latestSecond), steps);
        for (int age = 0; column != null && age < Math.min(length, parts * steps - unborn); age++) {
            int part = parts - 1 - (age + unborn) / steps;
            float value = column[Math.floorMod(newest - age, length)];
            if (Float.isNaN(peaks[part]) || value > peaks[part]) {
                peaks[part] = value;
            }
        }
        return peaks;
    }
}
