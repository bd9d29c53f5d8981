package dev.pool.core.internal.engine;

import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.HandOffAlarm;
import dev.pool.core.internal.timer.Helpers;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The set of workers: when one starts, and what follows when one ends.
 *
 * <p>A worker is <em>idle</em> while it holds no entry and will look at the backlog again. Queued work needs a new
 * worker if none is idle and there are fewer than {@link Limits#wanted}. {@link #startIfWanted} checks that after each
 * event that can make it true: an entry is queued, an idle worker takes one, or a worker ends.
 */
public final class Workers {
    enum Start {
        STARTED,
        /** Not needed, or not allowed by the bound or the run state. */
        REFUSED,
        FAILED
    }

    private record Traits(boolean daemon, @Nullable ClassLoader loader) {}

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Memory may come and go between a start and the look at the heap. Past this, it is threads that are short. */
    private static final int MOST_TRIES_WITH_ROOM = 10;

    /** The count is the middle element, so that it has a cache line to itself. */
    private static final int IDLE = 16;

    private final Engine engine;
    private final ControlWord control;
    private final AtomicIntegerArray idle = new AtomicIntegerArray(2 * IDLE);

    /** Set after each failed start: others may have queued entries while that worker still counted. */
    private final Alarm retry = new HandOffAlarm(new Helpers("pool-starter-", 1), this::startIfWanted);

    /** Guards the three fields below it, and keeps two interrupts of one idle worker apart. */
    private final ReentrantLock lock = new OomSafeLock();

    private final Chain<Worker> members = new Chain<>();
    private int largest;
    private long completedByFormer;

    /** Whether entries are yet to come that nobody will submit: a scheduler's. */
    private volatile BooleanSupplier expectsEntries = () -> false;

    /** Of the last thread that the factory made, other than on a helper. */
    private volatile @Nullable Traits traits;

    private volatile ThreadFactory factory;
    private volatile @Nullable Throwable startFailure;

    Workers(Engine engine, ThreadFactory factory) {
        this.engine = engine;
        this.control = engine.control;
        this.factory = factory;
    }

    public ThreadFactory factory() {
        return factory;
    }

    public void setFactory(ThreadFactory factory) {
        this.factory = factory;
        traits = null;
    }

    /** Why the latest failed start failed. */
    public @Nullable Throwable startFailure() {
        return startFailure;
    }

    // ---- Starting.

    Start startIfWanted() {
        return startIfWanted(control.read());
    }

    Start startIfWanted(int word) {
        return isWanted(word) ? start(null, 0, engine.limits.wanted()) : Start.REFUSED;
    }

    private boolean isWanted(int word) {
        int workers = ControlWord.workers(word);
        return workers < engine.limits.wanted()
                && idle.get(IDLE) == 0
                && (!engine.backlog.isEmpty() || (workers == 0 && keepsOne(word)));
    }

    /** For a caller that has queued an entry past admission, or has made the condition of {@link #keepOneWhile} true. */
    public void startOneIfWanted() {
        startIfWanted();
    }

    /** The same for the timer's thread, which leaves the start to a helper. */
    public void startSoonIfWanted() {
        if (isWanted(control.read())) {
            retry.set(System.nanoTime());
        }
    }

    /** Keeps the last worker from retiring while a condition holds, so that the JVM stays for what is to come. */
    public void keepOneWhile(BooleanSupplier condition) {
        expectsEntries = condition;
    }

    boolean keepsOne(int word) {
        return ControlWord.workers(word) <= 1 && ControlWord.isRunning(word) && expectsEntries.getAsBoolean();
    }

    /** After a resize: starts up to {@code most} workers, one for each waiting entry. */
    void startForBacklog(int most) {
        for (int left = Math.min(most, engine.backlog.size()); left > 0 && !engine.backlog.isEmpty(); left--) {
            if (start(null, 0, engine.limits.wanted()) != Start.STARTED) {
                return;
            }
        }
    }

    public boolean prestart() {
        return start(null, 0, engine.limits.core()) == Start.STARTED;
    }

    public int prestartAll() {
        int started = 0;
        while (started < engine.limits.core() && prestart()) {
            started++;
        }
        return started;
    }

    /** Starts a worker if there are fewer than {@code bound}. Unless it has STARTED, {@code first} will not run. */
    Start start(@Nullable Runnable first, long submittedAt, int bound) {
        if (!tryCount(first != null, bound)) {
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
                keepHelpersTraitsOut(thread);
                addWorker(worker, thread);
                engine.peaks.noteBusy();
                thread.start();
                engine.target.signalWork();
                return Start.STARTED;
            }
            if (engine.runner.survivesStartFailure()) {
                throw new IllegalStateException("The thread factory returned null");
            }
        } catch (Throwable failure) {
            undoStart(worker, first == null);
            if (!engine.runner.survivesStartFailure()) {
                throw failure;
            }
            startFailure = failure;
            engine.runner.startFailed(failure);
            retryLater();
            return Start.FAILED;
        }
        undoStart(worker, first == null);
        return Start.FAILED;
    }

    /**
     * A factory such as {@code Thread::new} makes threads that take after their maker. One that a helper has made takes
     * after the last worker instead: as a daemon, it would let the JVM exit with tasks undone.
     */
    private void keepHelpersTraitsOut(Thread thread) {
        Traits usual = traits;
        if (!Helpers.isHelperThread()) {
            traits = new Traits(thread.isDaemon(), thread.getContextClassLoader());
        } else if (usual != null) {
            thread.setDaemon(usual.daemon());
            thread.setContextClassLoader(usual.loader());
        }
    }

    /** Adds one to the worker count. After a shutdown, a worker may start only to finish the backlog. */
    private boolean tryCount(boolean withNewTask, int bound) {
        while (true) {
            int word = control.read();
            boolean open = ControlWord.isRunning(word)
                    || !(withNewTask || ControlWord.isStopped(word) || engine.backlog.isEmpty());
            if (!open || ControlWord.workers(word) >= bound) {
                return false;
            }
            if (control.tryAddWorker(word)) {
                return true;
            }
        }
    }

    private void addWorker(Worker worker, Thread thread) {
        if (thread.getState() != Thread.State.NEW) {
            throw new IllegalThreadStateException("The thread factory returned a thread that was already started");
        }
        lock.lock();
        try {
            worker.thread = thread;
            members.add(worker);
            largest = Math.max(largest, engine.workerCount());
        } finally {
            lock.unlock();
        }
    }

    private void undoStart(@Nullable Worker worker, boolean wasIdle) {
        if (worker != null && worker.thread != null) {
            removeWorker(worker);
        }
        if (wasIdle) {
            becameBusy();
        }
        control.removeWorker();
        engine.termination.tryTerminate();
    }

    /** Returns false if the timer's thread cannot start either. */
    private boolean retryLater() {
        return retry.setOnceMemoryAllows(System.nanoTime() + RETRY_NANOS);
    }

    // ---- Ending.

    /** The worker's last act. One that retired has left the count already; one that an entry killed has not. */
    void workerEnded(Worker worker, boolean killed) {
        tellRunner(worker);
        removeWorker(worker);
        Thread.interrupted(); // No interrupt of ours comes after this, and the terminated hook may run next.
        if (killed) {
            control.removeWorker();
        }
        engine.termination.tryTerminate();
        Start start = replace(killed);
        if (!killed || start != Start.STARTED) {
            engine.admission.signalFreeThread();
        }
        // Where no thread at all can start, this one is the last that can see to the backlog.
        while (start == Start.FAILED && engine.runner.survivesStartFailure() && !retryLater()) {
            Heap.pause();
            start = startIfWanted();
        }
    }

    /** A constructor's pool throws if it cannot start a thread, and has no retry. So a full heap is waited out here. */
    private Start replace(boolean killed) {
        for (int triesWithRoom = 0; ; ) {
            try {
                return killed || engine.admission.hasPendingOffer()
                        ? start(null, 0, engine.limits.max())
                        : startIfWanted();
            } catch (OutOfMemoryError noThread) {
                if (!Heap.isFull() && ++triesWithRoom > MOST_TRIES_WITH_ROOM) {
                    throw noThread;
                }
                Heap.pause();
            }
        }
    }

    private void tellRunner(Worker worker) {
        while (true) {
            try {
                engine.runner.workerEnded(worker);
                return;
            } catch (OutOfMemoryError e) {
                Heap.pause();
            }
        }
    }

    private void removeWorker(Worker worker) {
        lock.lock();
        try {
            members.remove(worker);
            completedByFormer += worker.state().completed();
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

    /**
     * Makes up to {@code most} waiting workers read the settings and the run state again. No running entry is
     * interrupted. A worker counts as idle before it reads either, so if none does there is nobody to tell.
     */
    void interruptIdle(int most) {
        if (idle.get(IDLE) == 0) {
            return;
        }
        lock.lock();
        try {
            int left = most;
            for (Worker worker = members.oldest(); worker != null && left > 0; worker = worker.newer) {
                if (worker.interruptIfIdle()) {
                    left--;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Under the lock, so that no interrupt reaches a thread that has left the pool. */
    void interruptAllBut(@Nullable Worker spared) {
        lock.lock();
        try {
            for (Worker worker = members.oldest(); worker != null; worker = worker.newer) {
                if (worker != spared) {
                    worker.thread().interrupt();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    // ---- Figures, each of which may be stale as soon as it is returned.

    public List<Worker> list() {
        lock.lock();
        try {
            return members.toList();
        } finally {
            lock.unlock();
        }
    }

    /** Like {@link #active}, in constant time and without the lock. */
    int busy() {
        return engine.workerCount() - idle.get(IDLE);
    }

    public int active() {
        return (int) list().stream().filter(Worker::isActive).count();
    }

    public int largest() {
        lock.lock();
        try {
            return largest;
        } finally {
            lock.unlock();
        }
    }

    public long completed() {
        lock.lock();
        try {
            long completed = completedByFormer;
            for (Worker worker = members.oldest(); worker != null; worker = worker.newer) {
                completed += worker.state().completed();
            }
            return completed;
        } finally {
            lock.unlock();
        }
    }
}
