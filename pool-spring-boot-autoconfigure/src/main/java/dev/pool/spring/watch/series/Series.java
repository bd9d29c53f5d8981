package dev.pool.spring.watch.series;

import java.time.Instant;
import java.util.List;

/** One executor's steps, in under 100 KB: 15 minutes by the second, and a day by two minutes. Guarded by itself. */
public final class Series {
    /** How far back the steps of a second reach. */
    public static final int RECENT_SECONDS = 900;

    private static final int DAY_STEP_SECONDS = 120;

    private final Ring recent = new Ring(RECENT_SECONDS, 1);
    private final Ring day = new Ring(24 * 3600 / DAY_STEP_SECONDS, DAY_STEP_SECONDS);

    /** Starts with no step. */
    public Series() {}

    /**
     * Takes the next step.
     *
     * @param step of about a second
     */
    public synchronized void add(Step step) {
        recent.add(step);
        day.add(step);
    }

    /**
     * Reads the steps of a second.
     *
     * @param after leaves out those that ended by then
     * @return oldest first, with none for a time that was not observed
     */
    public synchronized List<Step> recent(Instant after) {
        return recent.after(after);
    }

    /**
     * Reads the steps of the day.
     *
     * @param after leaves out those that ended by then
     * @return oldest first; the last may be under way
     */
    public synchronized List<Step> day(Instant after) {
        return day.after(after);
    }

    /**
     * Sums up a time.
     *
     * @param start where it begins, to within a step
     * @return one step from then until now
     */
    public synchronized Step since(Instant start) {
        return (recent.reaches(start) ? recent(start) : day(start)).stream().reduce(Step.NONE, Step::then);
    }

    /**
     * Condenses the recent steps for a small chart.
     *
     * @param figure which one
     * @param parts how many values
     * @param seconds how many steps each stands for
     * @return the largest value in each part, oldest first, or NaN where none is known
     */
    public synchronized float[] peaks(Figure figure, int parts, int seconds) {
        return recent.peaks(figure, parts, seconds);
    }
}
