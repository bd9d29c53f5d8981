package dev.pool.core.diagnosis.internal.threads;

import org.jspecify.annotations.Nullable;

/**
 * Where in the program a thread is.
 *
 * @param task the application's outermost method, as in {@code Jobs.report}, which names a task that has no name
 * @param frame the application's innermost frame
 * @param callee the method that this frame has called, as in {@code HikariDataSource.getConnection}, if any
 * @param direct whether there is no library between this frame and the JDK
 * @param known what the libraries above this frame are known to do, if anything
 */
public record CallSite(
        String task,
        StackTraceElement frame,
        @Nullable String callee,
        boolean direct,
        @Nullable KnownWait known) {
    /** As in {@code Orders.java:42}. */
    public String line() {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? Frames.method(frame)
                : frame.getFileName() + ":" + frame.getLineNumber();
    }
}
