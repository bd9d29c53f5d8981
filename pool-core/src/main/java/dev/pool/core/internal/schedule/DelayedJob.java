package dev.pool.core.internal.schedule;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.task.TaskFuture;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A job that runs once. When it has fired it is an ordinary task, whose future is the job's. */
final class DelayedJob<V extends @Nullable Object> extends Job<V> implements Callable<@Nullable Object> {
    /** Whether the work is a {@code Callable}. It may be a {@code Runnable} as well. */
    private final boolean yields;

    private final @Nullable Object context;

    DelayedJob(JobStripe stripe, TaskOptions options, int name, Object work, boolean yields, long due) {
        super(stripe, options, name, work, due);
        this.yields = yields;
        this.context = stripe.firings.capture();
    }

    @Override
    public boolean isPeriodic() {
        return false;
    }

    @Override
    Task newFiring() {
        return firings().newTask(options, name, this, future(), context, wrapper, due);
    }

    @Override
    void fired(Task task) {
        wrapper = null;
    }

    @Override
    TaskFuture<?> firing() {
        return future();
    }

    @Override
    public @Nullable Object call() throws Exception {
        Object task = work;
        work = null;
        if (task == null) {
            return null; // It has just been cancelled.
        }
        if (yields) {
            return ((Callable<?>) task).call();
        }
        ((Runnable) task).run();
        return null;
    }

    @Override
    boolean cancelFired(boolean interrupt) {
        boolean cancelled = state() != CANCELLED && future().cancel(interrupt);
        if (cancelled) {
            work = null;
        }
        return cancelled;
    }
}
