package dev.pool.core.internal.timer;

import java.util.concurrent.Executor;

/** An alarm whose job may block or run users' code, and so runs on another thread than the timer's. */
public final class HandOffAlarm extends Alarm {
    private final Executor executor;
    private final Runnable job;

    public HandOffAlarm(Executor executor, Runnable job) {
        this.executor = executor;
        this.job = job;
    }

    @Override
    protected void ring() {
        executor.execute(job);
    }
}
