package dev.pool.core;

/**
 * Thrown by a {@code Runnable} that has failed and has already told whoever should know. A built pool counts the task
 * as failed, logs nothing and keeps the thread.
 */
public final class ReportedFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Marks a failure as reported.
     *
     * @param cause what the task failed with
     */
    public ReportedFailure(Throwable cause) {
        super(null, cause, false, false);
    }
}
