package dev.pool.core;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Recorder;
import dev.pool.core.stats.Statistics;
import org.jspecify.annotations.Nullable;

/** Runs a built pool's entries between its hooks, and records each one's times and outcome. */
final class RecordingRunner implements Runner {
    private final PoolExecutor owner;
    private final Ledger ledger;
    private final @Nullable PoolListener listener;

    RecordingRunner(PoolExecutor owner, Ledger ledger) {
        this.owner = owner;
        this.ledger = ledger;
        this.listener = ledger.listener;
    }

    @Override
    public void run(Worker worker, Runnable entry) {
        if (!(entry instanceof Task task)) {
            runUncontested(worker, entry, Statistics.UNNAMED, worker.desk.queuedAt);
            return;
        }
        boolean survives = false;
        try {
            if (task.contested) {
                runContested(worker, task);
            } else {
                runUncontested(worker, task.given, task.name, task.submittedAt);
            }
            survives = true;
        } finally {
            if (task.hasKey()) {
                endTurn(worker, task, survives);
            }
        }
    }

    /** Nobody else can end this task now that it has left the queue, so its outcome needs no CAS. */
    private void runUncontested(Worker worker, Runnable given, int name, long queuedAt) {
        Desk desk = worker.desk;
        long start = desk.begin(name);
        Outcome outcome = Outcome.FAILED;
        try {
            before(worker, given);
            try {
                given.run();
                outcome = Endings.ofReturned(given);
            } catch (ReportedFailure reported) {
                // Counted as failed, and nothing more.
            } catch (Throwable failure) {
                after(given, failure);
                throw failure;
            }
            after(given, null);
        } finally {
            long wait = queuedAt == Receipt.UNKNOWN ? -1 : queuedAt == 0 ? 0 : Math.max(0, start - queuedAt);
            record(desk, name, outcome, wait, start);
            if (listener != null) {
                listener.taskEnded(given, outcome);
            }
        }
    }

    private void runContested(Worker worker, Task task) {
        Desk desk = worker.desk;
        desk.show(task);
        if (!task.tryStart(worker)) {
            desk.show(null);
            desk.paused = true;
            return;
        }
        long start = desk.begin(task.name);
        try {
            if (task.pool.cancellingAll) {
                BuiltPool.cancelFuture(task.given);
            }
            try {
                before(worker, task.given);
            } catch (Throwable failure) {
                task.conclude(failure);
                throw failure;
            }
            try {
                task.perform();
            } catch (Throwable failure) {
                after(task.given, failure);
                throw failure;
            }
            after(task.given, null);
        } finally {
            desk.show(null);
            record(desk, task.name, null, Math.max(0, start - task.submittedAt), start);
        }
    }

    private static void endTurn(Worker worker, Task task, boolean survives) {
        Engine engine = worker.engine;
        if (survives && worker.mayGoOn()) {
            worker.handed = engine.backlog.endTurnAndPoll(task, worker.desk.lastRunNanos(), worker.desk);
        } else {
            engine.backlog.endTurn(task);
        }
        engine.afterFreeing();
    }

    private void before(Worker worker, Runnable given) {
        owner.beforeExecute(worker.thread(), given);
        if (listener != null) {
            listener.beforeExecute(worker.thread(), given);
        }
    }

    private void after(Runnable given, @Nullable Throwable thrown) {
        if (listener != null) {
            listener.afterExecute(given, thrown);
        }
        owner.afterExecute(given, thrown);
    }

    private void record(Desk desk, int name, @Nullable Outcome outcome, long wait, long start) {
        long end = desk.end();
        desk.countCompleted();
        ledger.recorder(desk).record(name, outcome, wait, end - start, end);
        if (listener != null) {
            listener.taskTimed(ledger.statistics.text(name), wait, end - start);
            desk.paused = true;
        }
    }

    @Override
    public void workerEnded(Worker worker) {
        Recorder recorder = worker.desk.recorder;
        if (recorder != null) {
            recorder.close();
        }
    }

    @Override
    public boolean growsOnDequeue() {
        return true;
    }

    @Override
    public boolean survivesStartFailure() {
        return true;
    }

    @Override
    public void startFailed(Throwable cause) {
        ledger.alerts.noThread.raise(() -> ledger.alerts.subject + " could not start a thread.", cause);
    }

    @Override
    public void terminated() {
        ledger.unread.check(0);
        ledger.alerts.summarize();
        if (listener != null) {
            listener.terminated();
        }
        owner.terminated();
    }
}
