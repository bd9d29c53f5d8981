package dev.pool.core.internal.engine;

import dev.pool.core.internal.queue.PollContext;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * What a worker writes for each entry, kept off other threads' cache lines. It is the only writer, so it publishes with
 * release stores and never waits for a fence.
 */
public class WorkerState extends PollContext {
    private static final AtomicLongFieldUpdater<WorkerState> COMPLETED =
            AtomicLongFieldUpdater.newUpdater(WorkerState.class, "completed");

    private volatile long completed;

    public final void countCompleted() {
        COMPLETED.lazySet(this, completed + 1);
    }

    final long completed() {
        return completed;
    }
}
