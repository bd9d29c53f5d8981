package dev.pool.core.internal.schedule;

/** Says when a job runs next, where that is neither a fixed rate nor a fixed delay. */
@FunctionalInterface
public interface Recurrence {
    long NEVER = -1;

    /** Called after each run, and never on the timer's thread. Returns nanoseconds from now, or {@link #NEVER}. */
    long nextDelay();
}
