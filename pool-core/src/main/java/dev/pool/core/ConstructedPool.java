package dev.pool.core;

import dev.pool.core.settings.PoolSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;

/** The engine with the JDK's behaviour and nothing more: the user's queue, holding the user's tasks. */
final class ConstructedPool implements Pool, Runner {
    private final PoolExecutor owner;
    private final BlockingQueue<Runnable> queue;
    private final Engine engine;
    private volatile RejectedExecutionHandler handler;

    ConstructedPool(
            PoolExecutor owner,
            PoolSettings settings,
            BlockingQueue<Runnable> queue,
            ThreadFactory factory,
            RejectedExecutionHandler handler) {
        this.owner = owner;
        this.queue = Objects.requireNonNull(queue, "workQueue");
        this.handler = Objects.requireNonNull(handler, "handler");
        Backlog backlog =
                queue instanceof TaskQueue<Runnable> ours ? new FifoBacklog(ours) : new ForeignBacklog(queue, true);
        this.engine = new Engine(settings, backlog, Objects.requireNonNull(factory, "threadFactory"), this);
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public void execute(Runnable task) {
        if (engine.admission.admit(task, 0) != Admission.Verdict.ADMITTED) {
            handler.rejectedExecution(task, owner);
        }
    }

    @Override
    public void run(Worker worker, Runnable task) {
        try {
            owner.beforeExecute(worker.thread(), task);
            try {
                task.run();
            } catch (Throwable failure) {
                owner.afterExecute(task, failure);
                throw failure;
            }
            owner.afterExecute(task, null);
        } finally {
            worker.desk.countCompleted();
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
        owner.terminated();
    }

    @Override
    public boolean remove(Runnable task) {
        boolean removed = queue.remove(task);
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
        engine.termination.stop(unstarted::add);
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
}
