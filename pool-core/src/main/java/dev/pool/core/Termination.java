package dev.pool.core;

import dev.pool.core.stats.RunState;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Moves the run state.
 *
 * <pre>
 *   RUNNING ──shutdown──▶ SHUTDOWN ──no task, no worker──▶ TIDYING ──hook──▶ TERMINATED
 *      │                     │                                ▲
 *      └────shutdownNow──────┴──────▶ STOP ────no worker──────┘
 * </pre>
 */
final class Termination {
    private final Engine engine;
    private final CountDownLatch terminated = new CountDownLatch(1);

    /** Tasks that have left the backlog for good, and are not yet counted. */
    private final AtomicInteger holds = new AtomicInteger();

    Termination(Engine engine) {
        this.engine = engine;
    }

    void shutdown() {
        engine.control.advanceTo(RunState.SHUTDOWN);
        engine.workers.nudgeAll();
        engine.admission.signalRoom();
        tryTerminate();
    }

    /** Interrupts every worker, and passes each entry that will never start to {@code sink}. */
    void stop(Consumer<Runnable> sink) {
        hold();
        try {
            engine.control.advanceTo(RunState.STOP);
            engine.workers.interruptAll();
            engine.admission.signalRoom();
            drain(sink);
        } finally {
            release();
        }
    }

    private void drain(Consumer<Runnable> sink) {
        pollAll(sink);
        // What a poll does not yield: tasks behind a running key, or those that a delay queue holds back.
        for (Walk walk = engine.backlog.walk(); walk.hasNext(); ) {
            Runnable entry = walk.next();
            if (walk.tryRemove()) {
                sink.accept(entry);
            }
        }
        pollAll(sink); // A key that was changing hands during the walk may have queued its next task since.
    }

    private void pollAll(Consumer<Runnable> sink) {
        for (Runnable entry = engine.backlog.poll(); entry != null; entry = engine.backlog.poll()) {
            sink.accept(entry);
            engine.backlog.endTurn(entry);
        }
    }

    /** Call after anything that could end the pool: a change of state, a worker's end, or a removal. */
    void tryTerminate() {
        while (true) {
            int word = engine.control.read();
            RunState state = Control.state(word);
            if (state != RunState.STOP && !(state == RunState.SHUTDOWN && engine.backlog.isEmpty())) {
                return;
            }
            if (Control.workers(word) > 0) {
                // A worker may be waiting for a task that another took. Its own end passes the nudge on.
                engine.workers.nudge(1);
                return;
            }
            if (state == RunState.SHUTDOWN && engine.backlog.size() > 0) {
                return; // A key is changing hands, and whoever frees it starts a worker.
            }
            if (holds.get() > 0) {
                return;
            }
            if (engine.control.tryTidy(word)) {
                tidy();
                return;
            }
        }
    }

    /** Keeps the pool from ending until {@link #release}. Call it before the task in question leaves the backlog. */
    void hold() {
        holds.incrementAndGet();
    }

    void release() {
        holds.decrementAndGet();
        tryTerminate();
    }

    private void tidy() {
        try {
            engine.runner.terminated();
        } finally {
            engine.control.advanceTo(RunState.TERMINATED);
            terminated.countDown();
        }
    }

    boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return Control.state(engine.control.read()) == RunState.TERMINATED || terminated.await(timeout, unit);
    }
}
