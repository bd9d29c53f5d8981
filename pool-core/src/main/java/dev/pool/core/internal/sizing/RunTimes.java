package dev.pool.core.internal.sizing;

/**
 * The mean and the scatter of run times, from each tick's totals alone. The scatter therefore includes whatever slows
 * a whole tick, such as a collection or a busy machine.
 *
 * @param ticks how many ticks saw a task end
 * @param count the sum of their counts
 * @param nanos the sum of their times
 * @param countSquares the sum of each count squared
 * @param products the sum of each count multiplied by its time
 * @param nanoSquares the sum of each time squared
 */
record RunTimes(double ticks, double count, double nanos, double countSquares, double products, double nanoSquares) {
    static final RunTimes NONE = new RunTimes(0, 0, 0, 0, 0, 0);

    RunTimes plus(Reading tick) {
        double ended = (double) tick.ended();
        double time = Math.max(1, tick.runNanos());
        return ended == 0
                ? this
                : new RunTimes(
                        ticks + 1,
                        count + ended,
                        nanos + time,
                        countSquares + ended * ended,
                        products + ended * time,
                        nanoSquares + time * time);
    }

    RunTimes scaled(double by) {
        return new RunTimes(ticks * by, count * by, nanos * by, countSquares * by, products * by, nanoSquares * by);
    }

    double mean() {
        return nanos / count;
    }

    /** How many ticks' worth of evidence {@link #dispersion} has. */
    double freedom() {
        return Math.max(0, ticks - 1);
    }

    /** A task's variance over its squared mean: 0 for tasks of one length, and 1 for exponential ones. */
    double dispersion() {
        if (ticks <= 1) {
            return 0;
        }
        double mean = mean();
        double residue = nanoSquares - 2 * mean * products + mean * mean * countSquares;
        return Math.max(0, residue) / (mean * mean * count) * ticks / freedom();
    }
}
