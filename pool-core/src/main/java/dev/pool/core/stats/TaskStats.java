package dev.pool.core.stats;

import java.util.Map;

/**
 * The statistics of all tasks of one name.
 *
 * @param name the tasks' name, {@link #UNNAMED} or {@link #OTHER}
 * @param running how many are running
 * @param queued how many are waiting
 * @param outcomes how many ended each way; every outcome has an entry
 * @param waitTime from submission to start, of those that have returned
 * @param runTime from start to return
 * @param unfinishedNanos the time spent so far by those still running
 */
public record TaskStats(
        String name,
        int running,
        long queued,
        Map<Outcome, Long> outcomes,
        Timing waitTime,
        Timing runTime,
        long unfinishedNanos) {
    /** The name of tasks that were given none. */
    public static final String UNNAMED = "unnamed";

    /** The name under which tasks are counted once a pool has seen {@link #MOST_NAMES} other names. */
    public static final String OTHER = "other";

    /** How many names a pool keeps apart. */
    public static final int MOST_NAMES = 100;

    /** {@return the time that these tasks have held threads, counting those that have not returned} */
    public double threadNanos() {
        return runTime.totalNanos() + (double) unfinishedNanos;
    }
}
