package dev.pool.core.settings;

/** What the starter carries from the submitting thread into a task. */
public enum ContextMode {
    /** Nothing. */
    NONE,
    /** The logging MDC. */
    MDC,
    /** The MDC and all that Micrometer's context propagation knows, observations and traces included. */
    ALL
}
