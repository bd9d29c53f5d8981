package dev.pool.core.internal.task;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Termination;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.order.BacklogIterator;
import dev.pool.core.internal.queue.Spin;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.stats.Outcome;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What others than its worker do to a task that is in the pool: cancel it, take it out, or run it themselves. */
public final class TaskControls implements Task.Owner {
    private final Engine engine;
    private final OutcomeRecorder recorder;
    private final TaskRunner runner;
    private final Spin resultSpin = new Spin();

    public TaskControls(Engine engine, OutcomeRecorder recorder, TaskRunner runner) {
        this.engine = engine;
        this.recorder = recorder;
        this.runner = runner;
    }

    @Override
    public boolean employs(Worker worker) {
        return worker.engine() == engine;
    }

    @Override
    public String poolName() {
        return engine.settings().name();
    }

    @Override
    public String nameText(int name) {
        return recorder.statistics.text(name);
    }

    @Override
    public Spin resultSpin() {
        return resultSpin;
    }

    @Override
    public boolean interruptsOnCancel() {
        return engine.settings().interruptOnCancel();
    }

    /** The interrupt goes first, as a FutureTask's does, so that a slow callback does not keep the task running. */
    @Override
    public boolean cancel(Task task, boolean interrupt, BooleanSupplier completion) {
        try (Termination.Hold hold = engine.termination.hold()) {
            try {
                if (task.tryEndWaiting(Outcome.CANCELLED)) {
                    engine.remove(task);
                    recorder.count(task, Outcome.CANCELLED);
                } else if (task.tryEndRunning(Outcome.CANCELLED) && interrupt) {
                    task.interruptWorker();
                }
                return (task.outcome() == Outcome.CANCELLED || task.isHandedBack()) && completion.getAsBoolean();
            } finally {
                // If the task had another outcome, or the completion has failed, the future must still end.
                Outcome outcome = task.outcome();
                if (outcome != null && task.future != null) {
                    recorder.publish(task, outcome);
                }
            }
        }
    }

    @Override
    public void runQueued(Task task) {
        if (!task.hasKey() && task.tryStartOnCaller()) {
            engine.remove(task);
            engine.termination.tryTerminate();
            runner.runStartedOnCaller(task);
        }
    }

    /** Removes the iterator's last entry and ends it. Returns false if another thread got to it first. */
    public boolean evict(BacklogIterator entries, Outcome outcome) {
        Runnable entry = entries.last();
        try (Termination.Hold hold = engine.termination.hold()) {
            if (!entries.tryRemove()) {
                return false;
            }
            engine.afterFreeing();
            return recorder.end(entry, outcome);
        }
    }

    /** Cancels up to {@code most} of the queued tasks that pass the test, and returns how many. */
    public int cancelQueued(Predicate<? super Runnable> test, int most) {
        int cancelled = 0;
        for (BacklogIterator entries = engine.backlog.iterator(); cancelled < most && entries.hasNext(); ) {
            if (test.test(Task.given(entries.next())) && evict(entries, Outcome.CANCELLED)) {
                cancelled++;
            }
        }
        return cancelled;
    }

    // ---- At shutdown.

    /** Cancels the future of each task that runs now or starts later, but that of {@code spared}. */
    public void cancelRunningFutures(@Nullable Worker spared) {
        forEachRunning(spared, task -> cancelFuture(task.given()));
    }

    /** Leaves the interrupt to the stop that follows. A second one would break into the task's own clean-up. */
    public static void cancelFuture(Runnable given) {
        while (given instanceof Future<?> future) {
            try {
                future.cancel(false);
                return;
            } catch (VirtualMachineError e) {
                Heap.pauseIfFull(e);
            }
        }
    }

    /** Cancels and interrupts each endless task that runs now or starts later, but the caller's own. */
    public void stopEndlessTasks() {
        forEachRunning(engine.currentWorker(), task -> {
            if (task.options.isEndless()) {
                cancel(task, true, () -> true);
                task.interruptWorker(); // It may have been cancelled before, and left to run.
            }
        });
    }

    public void allowEndlessTasks() {
        runner.onStart(null);
    }

    /** A worker sets its current task and then reads the action, and this does the reverse, so none that starts is missed. */
    private void forEachRunning(@Nullable Worker spared, Consumer<Task> action) {
        runner.onStart(action);
        for (Worker worker : engine.workers.list()) {
            Task running = TaskWorkerState.of(worker).task();
            if (running != null && worker != spared) {
                action.accept(running);
            }
        }
    }
}
