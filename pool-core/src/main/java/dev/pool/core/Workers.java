package dev.pool.core;

import dev.pool.core.internal.support.Chain;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The set of workers: when one starts, and what follows when one ends.
 *
 * <p>A worker is <em>idle</em> while it holds no entry and will look at the backlog again. Queued work needs a new
 * worker if none is idle and there are fewer than {@link Limits#wanted}. {@link #startIfWanted} checks that after each
 * event that can make it true: an entry is queued, an idle worker takes one, or a worker ends.
 */
final class Workers {
    enum Start {
        STARTED,
        /** Not needed, or not allowed by the bound or the run state. */
        REFUSED,
        FAILED
    }

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The count is the middle element, so that it has a cache line to itself. */
    private static final int IDLE = 16;

    private final Engine engine;
    private final Control control;
    private final AtomicIntegerArray idle = new AtomicIntegerArray(2 * IDLE);
    private final AtomicBoolean retryPending = new AtomicBoolean();

    /** Guards the three fields below it, and keeps two nudges of one worker apart. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Chain<Worker> members = new Chain<>();
    private int largest;
    private long completedByFormer;

    volatile ThreadFactory factory;

    /** Why the latest failed start failed. */
    volatile @Nullable Throwable startFailure;

    Workers(Engine engine, ThreadFactory factory) {
        this.engine = engine;
        this.control = engine.control;
        this.factory = factory;
    }

    void startIfWanted() {
        startIfWanted(control.read());
    }

    Start startIfWanted(int word) {
        int wanted = engine.limits.wanted();
        boolean needed = Control.workers(word) < wanted && idle.get(IDLE) == 0 && !engine.backlog.isEmpty();
        return needed ? start(null, 0, wanted) : Start.REFUSED;
    }

    /** After a resize: starts up to {@code most} workers, one for each waiting task. */
    void startForBacklog(int most) {
        for (int left = Math.min(most, engine.backlog.size()); left > 0 && !engine.backlog.isEmpty(); left--) {
            if (start(null, 0, engine.limits.wanted()) != Start.STARTED) {
                return;
            }
        }
    }

    boolean prestart() {
        return start(null, 0, engine.limits.core()) == Start.STARTED;
    }

    int prestartAll() {
        int started = 0;
        while (started < engine.limits.core() && prestart()) {
            started++;
        }
        return started;
    }

    /** Starts a worker if there are fewer than {@code bound}. Unless it has STARTED, {@code first} will not run. */
    Start start(@Nullable Runnable first, long submittedAt, int bound) {
        if (!claimPlace(first != null, bound)) {
            return Start.REFUSED;
        }
        if (first == null) {
            becameIdle();
        }
        Worker worker = null;
        try {
            worker = new Worker(engine, first, submittedAt);
            Thread thread = factory.newThread(worker);
            if (thread != null) {
                enrol(worker, thread);
                thread.start();
                return Start.STARTED;
            }
        } catch (Throwable failure) {
            undoStart(worker, first == null);
            if (!engine.runner.survivesStartFailure()) {
                throw failure;
            }
            return recoverFrom(failure);
        }
        undoStart(worker, first == null);
        return engine.runner.survivesStartFailure()
                ? recoverFrom(new IllegalStateException("The thread factory returned null"))
                : Start.FAILED;
    }

    /** After a shutdown, a worker may start only to finish the backlog. */
    private boolean claimPlace(boolean withNewTask, int bound) {
        while (true) {
            int word = control.read();
            boolean open =
                    Control.isRunning(word) || !(withNewTask || Control.isStopped(word) || engine.backlog.isEmpty());
            if (!open || Control.workers(word) >= bound) {
                return false;
            }
            if (control.tryAddWorker(word)) {
                return true;
            }
        }
    }

    private void enrol(Worker worker, Thread thread) {
        if (thread.getState() != Thread.State.NEW) {
            throw new IllegalThreadStateException("The thread factory returned a thread that was already started");
        }
        lock.lock();
        try {
            worker.thread = thread;
            members.add(worker);
            largest = Math.max(largest, Control.workers(control.read()));
        } finally {
            lock.unlock();
        }
    }

    private void undoStart(@Nullable Worker worker, boolean wasIdle) {
        if (worker != null && worker.thread != null) {
            strike(worker);
        }
        if (wasIdle) {
            becameBusy();
        }
        control.removeWorker();
        engine.termination.tryTerminate();
    }

    /** Others may have queued tasks while this worker still counted, so the start is tried again until none waits. */
    private Start recoverFrom(Throwable failure) {
        startFailure = failure;
        engine.runner.startFailed(failure);
        if (retryPending.compareAndSet(false, true) && !Timers.trySchedule(this::retry, RETRY_NANOS)) {
            retryPending.set(false);
        }
        return Start.FAILED;
    }

    private void retry() {
        retryPending.set(false);
        startIfWanted();
    }

    /** The worker's last act. One that retired has left the count already; one that a task killed has not. */
    void ended(Worker worker, boolean killed) {
        engine.runner.workerEnded(worker);
        strike(worker);
        Thread.interrupted(); // No interrupt of ours comes after this, and the terminated hook may run next.
        if (killed) {
            control.removeWorker();
        }
        engine.termination.tryTerminate();
        if (killed) {
            start(null, 0, engine.limits.max());
        } else {
            startIfWanted();
        }
        engine.admission.signalGrowth();
    }

    private void strike(Worker worker) {
        lock.lock();
        try {
            members.remove(worker);
            completedByFormer += worker.completed();
        } finally {
            lock.unlock();
        }
    }

    void becameIdle() {
        idle.incrementAndGet(IDLE);
    }

    void becameBusy() {
        idle.decrementAndGet(IDLE);
    }

    /** Makes every waiting worker read the settings and the run state again. No running task is interrupted. */
    void nudgeAll() {
        nudge(Integer.MAX_VALUE);
    }

    void nudge(int most) {
        lock.lock();
        try {
            int left = most;
            for (Worker worker = members.oldest(); worker != null && left > 0; worker = worker.newer) {
                if (worker.nudge()) {
                    left--;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Under the lock, so that no interrupt reaches a thread that has left the pool. */
    void interruptAll() {
        lock.lock();
        try {
            members.toList().forEach(worker -> worker.thread().interrupt());
        } finally {
            lock.unlock();
        }
    }

    List<Worker> list() {
        lock.lock();
        try {
            return members.toList();
        } finally {
            lock.unlock();
        }
    }

    int active() {
        return (int) list().stream().filter(Worker::isActive).count();
    }

    int largest() {
        lock.lock();
        try {
            return largest;
        } finally {
            lock.unlock();
        }
    }

    long completed() {
        lock.lock();
        try {
            return completedByFormer
                    + members.toList().stream().mapToLong(Worker::completed).sum();
        } finally {
            lock.unlock();
        }
    }
}
