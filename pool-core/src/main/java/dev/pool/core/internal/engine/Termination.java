package dev.pool.core.internal.engine;

import dev.pool.core.internal.order.BacklogIterator;
import dev.pool.core.stats.RunState;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves the run state.
 *
 * <pre>
 *   RUNNING ──shutdown──▶ SHUTDOWN ──no entry, no worker──▶ TIDYING ──hook──▶ TERMINATED
 *      │                     │                                 ▲
 *      └────shutdownNow──────┴──────▶ STOP ────no worker───────┘
 * </pre>
 */
public final class Termination {
    /** Keeps the pool from terminating until it is closed. */
    public interface Hold extends AutoCloseable {
        @Override
        void close();
    }

    private final Engine engine;
    private final CountDownLatch terminated = new CountDownLatch(1);
    private final AtomicInteger holds = new AtomicInteger();

    private final Hold release = () -> {
        holds.decrementAndGet();
        tryTerminate();
    };

    Termination(Engine engine) {
        this.engine = engine;
    }

    /** For a thread other than a worker that is about to take an entry out of the backlog, and has yet to count it. */
    public Hold hold() {
        holds.incrementAndGet();
        return release;
    }

    public void shutdown() {
        engine.control.advanceTo(RunState.SHUTDOWN);
        engine.workers.interruptIdle(Integer.MAX_VALUE);
        engine.admission.signalRoom();
        tryTerminate();
    }

    /** Lets no further entry start. The caller owes a call of {@link #stop}. */
    public void beginStop() {
        engine.control.advanceTo(RunState.STOP);
    }

    /** Interrupts every worker but {@code spared}, and passes each entry that will never start to {@code sink}. */
    public void stop(@Nullable Worker spared, Consumer<Runnable> sink) {
        try (Hold hold = hold()) {
            beginStop();
            engine.workers.interruptAllBut(spared);
            engine.admission.signalRoom();
            drain(sink);
        }
    }

    private void drain(Consumer<Runnable> sink) {
        pollAll(sink);
        // What a poll does not yield: entries behind a running key, or those that a delay queue holds back.
        for (BacklogIterator entries = engine.backlog.iterator(); entries.hasNext(); ) {
            Runnable entry = entries.next();
            if (entries.tryRemove()) {
                sink.accept(entry);
            }
        }
    }

    private void pollAll(Consumer<Runnable> sink) {
        for (Runnable entry = engine.backlog.poll(); entry != null; entry = engine.backlog.poll()) {
            engine.releaseKey(entry);
            sink.accept(entry);
        }
    }

    /** Call after anything that could end the pool: a change of state, a worker's end, or a removal. */
    public void tryTerminate() {
        while (true) {
            int word = engine.control.read();
            RunState state = ControlWord.state(word);
            if (state != RunState.STOP && !(state == RunState.SHUTDOWN && engine.backlog.isEmpty())) {
                return;
            }
            if (ControlWord.workers(word) > 0) {
                if (state == RunState.SHUTDOWN) {
                    // A worker may be waiting for an entry that another took. Its own end wakes the next.
                    engine.workers.interruptIdle(1);
                }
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

    private void tidy() {
        try {
            engine.runner.terminated();
        } finally {
            engine.control.advanceTo(RunState.TERMINATED);
            terminated.countDown();
        }
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.runState() == RunState.TERMINATED || terminated.await(timeout, unit);
    }
}
