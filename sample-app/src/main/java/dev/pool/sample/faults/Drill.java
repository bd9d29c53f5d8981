package dev.pool.sample.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;

/** The calls that make up one fault. Cancelling them all ends it. */
final class Drill {
    private final List<Future<?>> calls = new ArrayList<>();
    private boolean ended;

    /** Makes the call so many times at once. */
    synchronized Drill call(int times, Callable<Future<?>> method) {
        for (int i = 0; i < times && !ended; i++) {
            try {
                calls.add(method.call());
            } catch (RejectedExecutionException full) {
                // Part of the drill. The pool has counted it.
            } catch (Exception undeclared) {
                throw new IllegalStateException("An @Async method throws through its future alone.", undeclared);
            }
        }
        return this;
    }

    /** Makes the call at a steady rate, for two minutes. */
    synchronized Drill callSteadily(int perSecond, Callable<Future<?>> method, ScheduledExecutorService timer) {
        Future<?> steady = timer.scheduleAtFixedRate(() -> call(1, method), 0, 1000 / perSecond, MILLISECONDS);
        calls.add(steady);
        calls.add(timer.schedule(() -> steady.cancel(false), 120_000, MILLISECONDS));
        return this;
    }

    /** Last first, so that a thread that is freed finds none of the others still queued. */
    synchronized void end() {
        ended = true;
        while (!calls.isEmpty()) {
            calls.remove(calls.size() - 1).cancel(true);
        }
    }
}
