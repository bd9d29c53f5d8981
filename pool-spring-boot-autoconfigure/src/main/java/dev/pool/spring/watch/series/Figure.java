package dev.pool.spring.watch.series;

/** What a {@link Step} tells. Over several steps the counts add up, and of all else the largest stands. */
public enum Figure {
    /** How much of the step was observed. */
    SECONDS("seconds", true),
    /** The most threads that ran a task at once. */
    ACTIVE("active", false),
    /** The most tasks that waited at once. */
    QUEUED("queued", false),
    /** The threads that there were. */
    THREADS("threads", false),
    /** The threads that there might have been. */
    MAX("max", false),
    /** The threads at which an adaptive pool aimed. */
    TARGET("target", false),
    /** Tasks that succeeded or failed. */
    FINISHED("finished", true),
    /** Tasks that were submitted, or that a watched executor accepted. */
    ARRIVED("arrived", true),
    /** Tasks that were rejected, discarded or expired. */
    LOST("lost", true),
    /** Like the five that follow, a percentile of the minute before. */
    WAIT_P50("waitP50Millis", false),
    /** See {@link #WAIT_P50}. */
    WAIT_P95("waitP95Millis", false),
    /** See {@link #WAIT_P50}. */
    WAIT_P99("waitP99Millis", false),
    /** See {@link #WAIT_P50}. */
    RUN_P50("runP50Millis", false),
    /** See {@link #WAIT_P50}. */
    RUN_P95("runP95Millis", false),
    /** See {@link #WAIT_P50}. */
    RUN_P99("runP99Millis", false);

    private final String label;
    private final boolean count;

    Figure(String label, boolean count) {
        this.label = label;
        this.count = count;
    }

    /** {@return its name in the endpoint} */
    public String label() {
        return label;
    }

    double merge(double one, double other) {
        return count ? one + other : Math.max(one, other);
    }
}
