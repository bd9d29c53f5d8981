package dev.pool.core.internal.schedule;

/** Which jobs stay pending although they are due. */
public enum Pause {
    NONE,
    PERIODIC,
    ALL;

    boolean holds(Job<?> job) {
        return this == ALL || (this == PERIODIC && job.isPeriodic());
    }
}
