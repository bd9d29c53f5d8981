package dev.pool.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The wake-up protocol: threads wait here for something, an element or room for one, that others provide.
 *
 * <p>One waiter at most is the <em>searcher</em>: it is awake, or has been woken, and will look again. While there is
 * one, {@link #signal} wakes nobody, so a provider seldom pays for a system call. In return, whoever stops waiting
 * looks whether more is ready and, if so, wakes the next.
 *
 * <pre>
 *   arrives ──role is free──▶ SEARCHING ──found──▶ leaves: drops the role, then wakes the next if more is ready
 *      │                       │     ▲
 *      │                 missed│     │woken: the waker hands over the role
 *      │                       ▼     │
 *      └──role is taken──────▶ SLEEPING: enlists, looks once more, parks
 * </pre>
 *
 * <p><b>Why no wake-up is lost.</b> Every access below is volatile, and each side writes before it reads:
 *
 * <pre>
 *   provider                      waiter
 *   1. makes something ready      a. enlists as a sleeper, or drops the role
 *   2. reads sleepers, searching  b. looks
 * </pre>
 *
 * If step 2 finds no sleeper, or finds a searcher, then it came before that waiter's step a, so step b sees step 1. The
 * waiter then takes what is ready, or signals in turn as it leaves; it does so on a timeout and an interrupt too.
 *
 * <p>The lock guards the list of sleepers. Nothing is called under it.
 */
final class Waiters {
    static final long FOREVER = Long.MAX_VALUE;

    private static final VarHandle SEARCHING = Handles.field(MethodHandles.lookup(), "searching", boolean.class);

    private static final class Sleeper extends Chain.Link<Sleeper> {
        final Parker parker;

        /** Set under the lock by the waker, which has then removed this sleeper and made it the searcher. */
        volatile boolean woken;

        Sleeper(Parker parker) {
            this.parker = parker;
        }
    }

    private final BooleanSupplier ready;
    private final Supplier<Parker> parkers;

    /** Null for producers, who neither spin nor jump the line. */
    private final @Nullable Spin spin;

    private final ReentrantLock lock = new ReentrantLock();
    private final Chain<Sleeper> list = new Chain<>();

    /** The length of the list. Written under the lock. */
    private volatile int sleepers;

    /** Set by CAS, and cleared only by the searcher. */
    private volatile boolean searching;

    private Waiters(BooleanSupplier ready, Supplier<Parker> parkers, @Nullable Spin spin) {
        this.ready = ready;
        this.parkers = parkers;
        this.spin = spin;
    }

    /** The newest sleeper is woken first: its cache is warm, and surplus threads stay asleep until they time out. */
    static Waiters consumers(BooleanSupplier hasElement, Supplier<Parker> parkers) {
        return new Waiters(hasElement, parkers, new Spin());
    }

    /** The oldest sleeper is woken first, so that none waits out its timeout while later ones pass. */
    static Waiters producers(BooleanSupplier hasRoom, Supplier<Parker> parkers) {
        return new Waiters(hasRoom, parkers, null);
    }

    /** Call after making something ready. */
    void signal() {
        if (sleepers > 0 && !searching) {
            wakeOne();
        }
    }

    /** Repeats {@code attempt} until it gives a result, or returns null once {@code nanos} have passed. */
    <T> @Nullable T await(Supplier<@Nullable T> attempt, long nanos) throws InterruptedException {
        return await(attempt, nanos, 0);
    }

    /** The same, but a searcher first lets {@code lingerNanos} pass. */
    <T> @Nullable T await(Supplier<@Nullable T> attempt, long nanos, long lingerNanos) throws InterruptedException {
        if (nanos <= 0) {
            return attempt.get();
        }
        boolean searcher = tryBecomeSearcher();
        try {
            long start = 0;
            long linger = lingerNanos;
            long remaining = nanos;
            while (true) {
                if (searcher) {
                    T found = search(attempt, remaining, linger);
                    if (found != null) {
                        return found;
                    }
                    searcher = false;
                    searching = false;
                }
                linger = 0;
                if (start == 0 && nanos != FOREVER) {
                    start = System.nanoTime();
                }
                Sleeper sleeper = enlist();
                try {
                    // Looking may block on a lock, which can swallow the waker's permit. So woken is read last.
                    if (!ready.getAsBoolean() && !sleeper.woken) {
                        sleeper.parker.park(remaining);
                    }
                } finally {
                    searcher = delist(sleeper);
                }
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                T found = attempt.get();
                remaining = found != null || nanos == FOREVER ? nanos : nanos - (System.nanoTime() - start);
                if (found != null || remaining <= 0) {
                    return found;
                }
            }
        } finally {
            leave(searcher);
        }
    }

    private <T> @Nullable T search(Supplier<@Nullable T> attempt, long nanos, long lingerNanos) {
        return spin != null && spin.until(ready, nanos, lingerNanos) ? attempt.get() : null;
    }

    private boolean tryBecomeSearcher() {
        return !searching && SEARCHING.compareAndSet(this, false, true);
    }

    private void leave(boolean searcher) {
        if (searcher) {
            searching = false;
        }
        if (sleepers > 0 && !searching && ready.getAsBoolean()) {
            wakeOne();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private Sleeper enlist() {
        Sleeper sleeper = new Sleeper(parkers.get());
        lock.lock();
        try {
            list.add(sleeper);
            sleepers++;
        } finally {
            lock.unlock();
        }
        return sleeper;
    }

    /** Takes the sleeper off the list, unless a waker has. Returns whether it was woken, and so is the searcher. */
    private boolean delist(Sleeper sleeper) {
        if (sleeper.woken) {
            return true;
        }
        lock.lock();
        try {
            if (!sleeper.woken) {
                unlink(sleeper);
            }
            return sleeper.woken;
        } finally {
            lock.unlock();
        }
    }

    /** The winner of the role owes it to a sleeper. The loser owes nothing: the searcher has yet to look. */
    private void wakeOne() {
        Sleeper chosen;
        lock.lock();
        try {
            chosen = spin == null ? list.oldest() : list.newest();
            if (chosen == null || !tryBecomeSearcher()) {
                return;
            }
            unlink(chosen);
            chosen.woken = true;
        } finally {
            lock.unlock();
        }
        chosen.parker.unpark();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void unlink(Sleeper sleeper) {
        list.remove(sleeper);
        sleepers--;
    }
}
