package dev.pool.spring.scheduling;

import dev.pool.core.TaskOptions;

/** Gives a scheduled method its name and timeouts. */
@FunctionalInterface
public interface JobOptions {
    /**
     * Works out a method's options.
     *
     * @param job the method
     * @return the options of each of its runs
     */
    TaskOptions of(ScheduledMethod job);
}
