package dev.pool.core.internal.sizing;

/**
 * The throughput of one size, and how far it can be trusted.
 *
 * <p>Ticks are left out until the size has taken effect: while surplus workers finish their tasks, and then until as
 * many tasks have ended as there are threads, since those began under another size.
 *
 * @param size the number of threads
 * @param toSkip how many more tasks must end before a tick counts
 * @param nanos the time measured
 * @param succeeded the tasks that returned normally in it
 * @param times the run times of all that ended in it
 */
record Measurement(int size, long toSkip, double nanos, double succeeded, RunTimes times) {
    /** After this many tasks for each thread, it no longer matters where in its task each thread stood. */
    private static final double ROUNDS_TO_BLUR = 16;

    static Measurement of(int size) {
        return new Measurement(size, size, 0, 0, RunTimes.NONE);
    }

    /** The same figures, for a pool that comes back to this size from another. */
    Measurement resumed() {
        return new Measurement(size, size, nanos, succeeded, times);
    }

    /** The same figures with the weight of {@code mostNanos} at most, so that newer ticks soon outweigh them. */
    Measurement faded(double mostNanos) {
        double weight = mostNanos / nanos;
        return weight >= 1 ? this : new Measurement(size, toSkip, mostNanos, succeeded * weight, times.scaled(weight));
    }

    Measurement plus(Reading tick) {
        if (tick.running() > size) {
            return resumed();
        }
        if (toSkip > 0) {
            return new Measurement(size, toSkip - tick.ended(), nanos, succeeded, times);
        }
        return new Measurement(size, 0, nanos + tick.nanos(), succeeded + tick.succeeded(), times.plus(tick));
    }

    double ended() {
        return times.count();
    }

    /** Whether each thread has ended a task, on average. */
    boolean hasFullRound() {
        return ended() >= size;
    }

    /** How long a thread takes for one task. Needs a task that has ended. */
    double taskNanos() {
        // Dividing the threads' time by the count suits tasks of uneven length, as it sees those still running. Tasks
        // of one length end in waves, which a short count cuts at random, and their own times are exact.
        double byCount = size * nanos / ended();
        double trust = Math.min(1, Math.sqrt(times.dispersion()) + ended() / size / ROUNDS_TO_BLUR);
        return trust * byCount + (1 - trust) * times.mean();
    }

    /** Successes in a nanosecond. */
    double throughput() {
        return succeeded == 0 ? 0 : size / taskNanos() * succeeded / ended();
    }

    double failedShare() {
        return ended() == 0 ? 0 : 1 - succeeded / ended();
    }

    /** The variance of {@link #throughput} as a share of its square. Needs a task that has ended. */
    double variance(double dispersion) {
        return dispersion / ended() + failedShare() / Math.max(1, succeeded);
    }
}
