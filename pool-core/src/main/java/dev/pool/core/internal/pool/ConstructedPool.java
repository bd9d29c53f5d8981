package dev.pool.core.internal.pool;

import dev.pool.core.internal.context.Agents;
import dev.pool.core.internal.engine.Admission;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Runner;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.task.Hooks;
import dev.pool.core.settings.PoolSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The engine with the JDK's behaviour and nothing more: the user's queue, holding the user's tasks. It inherits {@code
 * submit} and the {@code invoke} methods, which go through the executor's own {@code newTaskFor} and {@code execute}.
 */
public final class ConstructedPool extends AbstractExecutorService implements Pool, Runner {
    private final Hooks hooks;
    private final BlockingQueue<Runnable> queue;
    private final Engine engine;
    private volatile RejectedExecutionHandler handler;

    /** {@code backlog} is the engine's view of {@code queue}. */
    public ConstructedPool(
            Hooks hooks,
            PoolSettings settings,
            BlockingQueue<Runnable> queue,
            Backlog backlog,
            ThreadFactory factory,
            RejectedExecutionHandler handler) {
        this.hooks = hooks;
        this.queue = queue;
        this.handler = Objects.requireNonNull(handler, "handler");
        this.engine = new Engine(settings, backlog, Objects.requireNonNull(factory, "threadFactory"));
        engine.runWith(this);
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public BuiltPool built() {
        throw new IllegalStateException(
                "This pool came from a constructor, and offers only what the JDK's does. Make it with PoolExecutor.builder(name).");
    }

    @Override
    public void accept(Runnable given) {
        Runnable task = Agents.PRESENT ? Agents.capture(given) : given;
        if (engine.admission.admit(task, 0) != Admission.Verdict.ADMITTED) {
            handler.rejectedExecution(task, hooks.executor());
        }
    }

    @Override
    public boolean remove(Runnable task) {
        // TransmittableThreadLocal's wrappers of one task are equal.
        boolean removed = queue.remove(task) || (Agents.PRESENT && queue.remove(Agents.capture(task)));
        engine.termination.tryTerminate();
        return removed;
    }

    @Override
    public void purge() {
        queue.removeIf(task -> task instanceof Future<?> future && future.isCancelled());
        engine.termination.tryTerminate();
    }

    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> unstarted = new ArrayList<>();
        engine.termination.stop(null, unstarted::add);
        return unstarted;
    }

    @Override
    public BlockingQueue<Runnable> queue() {
        return queue;
    }

    @Override
    public RejectedExecutionHandler handler() {
        return handler;
    }

    @Override
    public void setHandler(RejectedExecutionHandler handler) {
        this.handler = handler;
    }

    // ---- For the engine.

    @Override
    public void run(Worker worker, Runnable task) {
        try {
            hooks.beforeExecute(worker.thread(), task);
            try {
                task.run();
            } catch (Throwable failure) {
                hooks.afterExecute(task, failure);
                throw failure;
            }
            hooks.afterExecute(task, null);
        } finally {
            worker.state().countCompleted();
        }
    }

    @Override
    public boolean growsOnDequeue() {
        return false;
    }

    @Override
    public boolean survivesStartFailure() {
        return false;
    }

    @Override
    public void terminated() {
        hooks.terminated();
    }

    // ---- For the superclass.

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return hooks.newTaskFor(task);
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return hooks.newTaskFor(task, result);
    }

    @Override
    public void execute(Runnable task) {
        hooks.executor().execute(task);
    }

    @Override
    public void shutdown() {
        hooks.executor().shutdown();
    }

    @Override
    public boolean isShutdown() {
        return hooks.executor().isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return hooks.executor().isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return hooks.executor().awaitTermination(timeout, unit);
    }
}
