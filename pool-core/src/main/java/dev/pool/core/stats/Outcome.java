package dev.pool.core.stats;

/** How a task ended. In a built pool every task has exactly one outcome. */
public enum Outcome {
    /** A worker ran it and it returned. */
    SUCCEEDED("succeeded"),
    /** A worker ran it and it threw. */
    FAILED("failed"),
    /** The caller-runs policy ran it. */
    CALLER_RAN("callerRan"),
    /** It was cancelled or removed. */
    CANCELLED("cancelled"),
    /** Its submitter got an exception, or a user's handler got the task. */
    REJECTED("rejected"),
    /** A discard policy dropped it. */
    DISCARDED("discarded"),
    /** It passed its queue timeout or its run timeout. */
    EXPIRED("expired"),
    /** It was handed back unstarted, by {@code shutdownNow} or through the queue. */
    ABANDONED("abandoned");

    private final String label;

    Outcome(String label) {
        this.label = label;
    }

    /** {@return the name in meters and JSON, such as {@code callerRan}} */
    public String label() {
        return label;
    }
}
