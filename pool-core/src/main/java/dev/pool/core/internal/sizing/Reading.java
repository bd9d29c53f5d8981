package dev.pool.core.internal.sizing;

/**
 * What a pool did during one tick, and how it stood at the end. Workers that do not count against the target are left
 * out of {@code running} and {@code medianAgeNanos}.
 *
 * @param nanos the tick's length
 * @param succeeded how many tasks returned normally
 * @param failed how many ran and ended in any other way
 * @param runNanos how long all of those had run, in total
 * @param running how many tasks are running
 * @param medianAgeNanos how long the middle one of them has run, or 0
 * @param backedUp whether tasks wait for want of a thread
 * @param processorsFull whether the process has lately used all the processors that it may
 * @param rivals how many other adaptive pools are backed up and held back by something other than their maximum
 * @param min the lowest target allowed, at least 1
 * @param max the highest
 */
public record Reading(
        long nanos,
        long succeeded,
        long failed,
        double runNanos,
        int running,
        long medianAgeNanos,
        boolean backedUp,
        boolean processorsFull,
        int rivals,
        int min,
        int max) {
    long ended() {
        return succeeded + failed;
    }

    int clamp(double size) {
        return (int) Math.max(min, Math.min(max, Math.round(size)));
    }
}
