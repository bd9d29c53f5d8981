package dev.pool.core.internal.task;

import dev.pool.core.internal.engine.Peaks;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.engine.WorkerState;
import dev.pool.core.internal.stats.Recorder;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.stats.RunningTask;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What a built pool's worker is doing, and its log of what it has done.
 *
 * <p>Readers only report what they see: one that straddles two tasks may pair the first's name with the second's start.
 * Those that act on {@link #task}, to cancel it at shutdown, rely on the CAS that starts a task just after it is set.
 */
public final class TaskWorkerState extends WorkerState {
    private static final int NOTHING = -1;
    private static final long BRIEF_NANOS = 1_000;

    private static final AtomicIntegerFieldUpdater<TaskWorkerState> NAME =
            AtomicIntegerFieldUpdater.newUpdater(TaskWorkerState.class, "name");
    private static final AtomicLongFieldUpdater<TaskWorkerState> SINCE =
            AtomicLongFieldUpdater.newUpdater(TaskWorkerState.class, "since");
    private static final AtomicReferenceFieldUpdater<TaskWorkerState, Task> TASK =
            AtomicReferenceFieldUpdater.newUpdater(TaskWorkerState.class, Task.class, "task");

    /** A wait in one of our futures. It is nested if the task is of this worker's own pool. */
    private record Wait(Task task, boolean timed, boolean nested) {}

    public final Recorder recorder;
    private final Worker worker;

    /** The running task's name as its number in the statistics, or {@link #NOTHING}. */
    private volatile int name = NOTHING;

    private volatile long since;

    /** Null unless the running task is {@linkplain Task#contested contested}. */
    private volatile @Nullable Task task;

    private volatile @Nullable Wait awaiting;

    /** The {@link #since} of the last task that {@link #interrupt} reached. Written by the sender. */
    private volatile long interruptedSince;

    private long lastEnd;

    /** Whether the running task has said that it failed. Confined to the worker. */
    boolean markedFailed;

    TaskWorkerState(Worker worker, Recorder recorder) {
        this.worker = worker;
        this.recorder = recorder;
    }

    /** The worker must be a built pool's. */
    public static TaskWorkerState of(Worker worker) {
        return (TaskWorkerState) worker.state();
    }

    /** That of the calling thread, if it is a worker of any built pool. */
    static @Nullable TaskWorkerState current() {
        Worker worker = Worker.current();
        return worker != null && worker.state() instanceof TaskWorkerState state ? state : null;
    }

    /** Makes the task that this thread is running count as failed, although it will return. */
    public static void markCurrentFailed() {
        TaskWorkerState state = current();
        if (state != null) {
            state.markedFailed = true;
        }
    }

    Thread thread() {
        return worker.thread();
    }

    /** Starts timing a task. Unless the worker has paused, the last task's end serves as this one's start. */
    void begin(int taskName) {
        SINCE.lazySet(this, paused ? System.nanoTime() : lastEnd);
        NAME.lazySet(this, taskName);
        paused = false;
        markedFailed = false;
    }

    long startedAt() {
        return since;
    }

    /** Stops timing the task, and returns the time. */
    long end() {
        lastEnd = System.nanoTime();
        NAME.lazySet(this, NOTHING);
        countCompleted();
        if (Peaks.spansTick(since, lastEnd)) {
            worker.noteBacklog(lastEnd);
        }
        return lastEnd;
    }

    @Override
    protected boolean wasBrief() {
        return lastEnd - since < BRIEF_NANOS;
    }

    void setTask(@Nullable Task running) {
        TASK.lazySet(this, running);
    }

    @Nullable
    Task task() {
        return task;
    }

    /** Records that the worker is about to sleep until {@code awaited} ends. */
    void beginWait(Task awaited, boolean timed, boolean interruptible) {
        Task own = task;
        boolean runTimeoutEndsIt = interruptible && own != null && own.deadlines != null && own.deadlines.runNanos != 0;
        boolean nested = awaited.owner.employs(worker);
        endWait(); // A callback that runs inside one wait may begin another.
        awaiting = new Wait(awaited, timed || runTimeoutEndsIt, nested);
        if (nested) {
            worker.engine().target.beginNestedWait();
        }
    }

    void endWait() {
        if (isInNestedWait()) {
            worker.engine().target.endNestedWait();
        }
        awaiting = null;
    }

    public boolean isInNestedWait() {
        Wait wait = awaiting;
        return wait != null && wait.nested();
    }

    /** Whether the worker is inside a task whose outcome has not been counted. Only the worker may ask. */
    public boolean hasUncountedTask() {
        Task own = task;
        return own == null ? name != NOTHING : !own.isFinished();
    }

    /** Interrupts the task that began then, if it still runs. The reads are in the reverse order of begin's writes. */
    public boolean interrupt(long startedAt) {
        boolean sent = worker.interruptIf(() -> name != NOTHING && since == startedAt);
        if (sent) {
            interruptedSince = startedAt;
        }
        return sent;
    }

    private RunningTask.Interrupt interruptOf(@Nullable Task current) {
        if (interruptedSince == since || (current != null && current.wasInterrupted())) {
            return RunningTask.Interrupt.SENT;
        }
        boolean limited = current != null && current.deadlines != null && current.deadlines.runNanos != 0;
        return limited ? RunningTask.Interrupt.PENDING : RunningTask.Interrupt.NONE;
    }

    /** What it is running, or null. */
    public @Nullable RunningTask describe(Statistics statistics, long now) {
        int running = name;
        Task current = task;
        return running == NOTHING
                ? null
                : new RunningTask(
                        statistics.text(running),
                        thread(),
                        Math.max(0, now - since),
                        current == null ? 0 : current.submitterId,
                        current != null && current.options.isEndless(),
                        interruptOf(current),
                        describe(awaiting));
    }

    private static RunningTask.@Nullable Awaited describe(@Nullable Wait wait) {
        if (wait == null || wait.task().outcome() != null) {
            return null;
        }
        Task awaited = wait.task();
        TaskWorkerState runner = awaited.worker();
        return new RunningTask.Awaited(
                awaited.owner.poolName(),
                awaited.nameText(),
                runner == null ? null : runner.thread(),
                wait.timed() || awaited.endsByItself());
    }
}
