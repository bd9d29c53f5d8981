package dev.pool.core.internal.log;

import dev.pool.core.settings.SettingText;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a built pool warns of. Each kind is limited on its own, so a storm of one hides no other. */
public final class PoolLog implements Thread.UncaughtExceptionHandler {
    /** How every message about the pool begins. */
    public final String subject;

    public final RateLimitedLog rejected;
    public final RateLimitedLog dropped;
    public final RateLimitedLog failed;

    private final RateLimitedLog noThread;
    private final RateLimitedLog listener;

    /** Made ahead, since a thread may fail to start for lack of memory. */
    private final Supplier<String> startFailure;

    public PoolLog(String pool, Executor background) {
        subject = "Pool " + SettingText.quote(pool);
        rejected = new RateLimitedLog(subject, "rejected tasks", background);
        dropped = new RateLimitedLog(subject, "discarded or expired tasks", background);
        failed = new RateLimitedLog(subject, "failures that nobody read", background);
        noThread = new RateLimitedLog(subject, "threads that could not start", background);
        listener = new RateLimitedLog(subject, "exceptions from listeners", background);
        startFailure = () -> subject + " could not start a thread.";
    }

    /** An exception that ends one of the builder's threads goes to the application's handler, or else to the log. */
    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(thread, failure);
        } else {
            failed.warn(() -> subject + " ran a task that threw on " + SettingText.quote(thread.getName()), failure);
        }
    }

    /** Never throws. The cause is null for the timer's thread. */
    public void threadFailed(@Nullable Throwable cause) {
        noThread.warn(startFailure, cause);
    }

    /** Never throws. */
    public void listenerThrew(Object source, Throwable failure) {
        try {
            listener.warn(
                    () -> subject + " has a listener that threw: "
                            + source.getClass().getName(),
                    failure);
        } catch (OutOfMemoryError unloggable) {
            // The task matters more than the warning.
        }
    }

    /** For what is too rare, and matters too much, to be held back. Never throws. */
    public void always(Supplier<String> message, @Nullable Throwable cause) {
        RateLimitedLog.log(message, cause);
    }

    public void summarize() {
        List.of(rejected, dropped, failed, noThread, listener).forEach(RateLimitedLog::summarize);
    }
}
