package dev.pool.core;

import dev.pool.core.internal.support.Handles;
import dev.pool.core.stats.Recorder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker writes for each task, kept off other threads' cache lines.
 *
 * <p>The worker is the only writer, so it publishes with release stores and never waits for a fence. Readers only
 * report what they see: one that straddles two tasks may pair the first's name with the second's start. The one that
 * acts on {@link #task}, a forced shutdown, relies on the CAS that starts the task just after it is shown.
 */
final class Desk extends Receipt {
    static final int NOTHING = -1;

    private static final long BRIEF_NANOS = 1_000;

    private static final VarHandle COMPLETED = Handles.field(MethodHandles.lookup(), "completed", long.class);
    private static final VarHandle NAME = Handles.field(MethodHandles.lookup(), "name", int.class);
    private static final VarHandle SINCE = Handles.field(MethodHandles.lookup(), "since", long.class);
    private static final VarHandle TASK = Handles.field(MethodHandles.lookup(), "task", Task.class);

    /** A wait in one of our futures. */
    record Wait(Task task, boolean timed) {}

    private volatile long completed;

    /** The running task's name as its number in the statistics, or {@link #NOTHING}. */
    volatile int name = NOTHING;

    volatile long since;

    /** Null unless the running task is {@linkplain Task#contested contested}. */
    volatile @Nullable Task task;

    volatile @Nullable Wait awaiting;

    /** Made for the first task of a built pool. */
    volatile @Nullable Recorder recorder;

    private long lastEnd;

    /** Starts timing a task. Unless the worker has paused, the last task's end serves as this one's start. */
    long begin(int taskName) {
        long now = paused ? System.nanoTime() : lastEnd;
        paused = false;
        SINCE.setRelease(this, now);
        NAME.setRelease(this, taskName);
        return now;
    }

    long end() {
        lastEnd = System.nanoTime();
        NAME.setRelease(this, NOTHING);
        return lastEnd;
    }

    long lastRunNanos() {
        return lastEnd - since;
    }

    @Override
    boolean wasBrief() {
        return lastRunNanos() < BRIEF_NANOS;
    }

    void show(@Nullable Task running) {
        TASK.setRelease(this, running);
    }

    void countCompleted() {
        COMPLETED.setRelease(this, completed + 1);
    }

    long completed() {
        return completed;
    }
}
