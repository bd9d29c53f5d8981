package dev.pool.core;

import dev.pool.core.settings.SettingText;
import java.util.List;

/** All that a built pool warns of. Each kind is limited on its own, so a storm of one hides no other. */
final class Alerts {
    /** How every message about the pool begins. */
    final String subject;

    final Warning rejected;
    final Warning dropped;
    final Warning failed;
    final Warning noThread;
    private final Warning listener;

    Alerts(String pool) {
        subject = "Pool " + SettingText.quote(pool);
        rejected = new Warning(subject, "rejected tasks");
        dropped = new Warning(subject, "discarded or expired tasks");
        failed = new Warning(subject, "failures that nobody read");
        noThread = new Warning(subject, "threads that could not start");
        listener = new Warning(subject, "exceptions from listeners");
    }

    /** An exception that ends one of the builder's threads goes to the application's handler, or else to the log. */
    void uncaught(Thread thread, Throwable failure) {
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(thread, failure);
        } else {
            failed.raise(() -> subject + " ran a task that threw on " + SettingText.quote(thread.getName()), failure);
        }
    }

    void listenerThrew(Object source, Throwable failure) {
        listener.raise(
                () -> subject + " has a listener that threw: "
                        + source.getClass().getName(),
                failure);
    }

    void summarize() {
        List.of(rejected, dropped, failed, noThread, listener).forEach(Warning::summarize);
    }
}
