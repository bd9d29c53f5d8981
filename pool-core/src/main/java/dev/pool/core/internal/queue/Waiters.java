package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Handles;
import dev.pool.core.internal.support.OomSafeLock;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The wake-up protocol: threads wait here for something, an element or room for one, that others provide.
 *
 * <p>A <em>searcher</em> is a waiter that is bound to look again without being woken. There are two at most: the one
 * that spins, and the one that has been woken and is on its way. While there is either, {@link #signal} wakes nobody, so
 * a provider seldom pays for a system call. In return, whoever stops waiting looks whether more is ready and, if so,
 * wakes the next.
 *
 * <pre>
 *   arrives ──nobody spins──▶ SPINNING ──found──▶ leaves: drops its role, then wakes the next if more is ready
 *      │                         │                   ▲
 *      │                   missed│                   │found
 *      │                         ▼    ──signal──▶    │
 *      └──another spins─────▶ SLEEPING            WAKING
 *         enlists, looks again, parks ◀─nothing──
 * </pre>
 *
 * <p><b>Why no wake-up is lost.</b> Every access below is volatile, and each side writes before it reads:
 *
 * <pre>
 *   provider                       waiter
 *   1. makes something ready       a. enlists as a sleeper, or drops its role
 *   2. reads sleepers and roles    b. looks
 * </pre>
 *
 * If step 2 finds no sleeper, or finds a searcher, then it came before that waiter's step a, so step b sees step 1. The
 * waiter then takes what is ready, or signals in turn as it leaves; it does so on a timeout and an interrupt too.
 *
 * <p>The lock guards the list of sleepers. No callback runs under it.
 */
public final class Waiters {
    public static final long FOREVER = Long.MAX_VALUE;

    /** How long a consumer must have slept to be sure of its place at the front. */
    public static final long SETTLED_NANOS = 500_000;

    private static final int MOST_PASSED = 2;
    private static final VarHandle SPINNING = Handles.field(MethodHandles.lookup(), "spinning", boolean.class);

    private static final class Sleeper extends Chain.Link<Sleeper> {
        final Parker parker;
        final long since = System.nanoTime();

        /** Set under the lock by the waker, which has then removed this sleeper. */
        volatile boolean woken;

        Sleeper(Parker parker) {
            this.parker = parker;
        }
    }

    private final BooleanSupplier ready;
    private final Supplier<Parker> parkers;

    /** Null for producers, who never spin and are woken oldest first. */
    private final @Nullable Spin spin;

    /** Made once, so that a signal allocates nothing and cannot fail after its element is in. */
    private final BooleanSupplier wakeUpNeedless;

    private final ReentrantLock lock = new OomSafeLock();
    private final Chain<Sleeper> list = new Chain<>();

    /** The length of the list. Written under the lock. */
    private volatile int sleepers;

    /** Set by CAS, and cleared by the winner. */
    private volatile boolean spinning;

    /** Set under the lock by a waker, and cleared by the sleeper that it woke. */
    private volatile boolean waking;

    /** Counts the calls of {@link #wakeAll}. A waiter does not park if there has been one since its last attempt. */
    private final AtomicInteger broadcasts = new AtomicInteger();

    private Waiters(BooleanSupplier ready, Supplier<Parker> parkers, @Nullable Spin spin) {
        this.ready = ready;
        this.parkers = parkers;
        this.spin = spin;
        this.wakeUpNeedless = () -> !needsWaker() || !ready.getAsBoolean();
    }

    /** The newest sleeper is woken first: its cache is warm, and surplus threads stay asleep until they time out. */
    public static Waiters consumers(BooleanSupplier hasElement, Supplier<Parker> parkers) {
        return new Waiters(hasElement, parkers, new Spin());
    }

    /** The oldest sleeper is woken first, so that they take turns. */
    public static Waiters producers(BooleanSupplier hasRoom, Supplier<Parker> parkers) {
        return new Waiters(hasRoom, parkers, null);
    }

    /** Call after making something ready. */
    public void signal() {
        if (needsWaker() && !isServedSoon()) {
            wakeOne();
        }
    }

    /** While spinning pays, a consumer is usually just about to come back, and sooner than a wake-up could be sent. */
    private boolean isServedSoon() {
        return spin != null && spin.briefly(wakeUpNeedless);
    }

    private boolean needsWaker() {
        return sleepers > 0 && !spinning && !waking;
    }

    /** Makes every waiting producer try once more, for a reason that the test of readiness cannot see. */
    public void wakeAll() {
        broadcasts.incrementAndGet();
        if (sleepers == 0) {
            return;
        }
        lock.lock();
        try {
            for (Sleeper sleeper = list.oldest(); sleeper != null; sleeper = sleeper.newer) {
                sleeper.parker.unpark();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Repeats {@code attempt} until it gives a result, or returns null once {@code nanos} have passed. */
    public <T> @Nullable T await(Supplier<@Nullable T> attempt, long nanos) throws InterruptedException {
        return await(attempt, nanos, 0);
    }

    /** The same, but a spinner first lets {@code lingerNanos} pass. */
    public <T> @Nullable T await(Supplier<@Nullable T> attempt, long nanos, long lingerNanos)
            throws InterruptedException {
        if (nanos <= 0) {
            return attempt.get();
        }
        try {
            int broadcast = broadcasts.get();
            T found = spin == null ? attempt.get() : spinFor(spin, attempt, nanos, lingerNanos);
            return found != null ? found : sleepFor(attempt, nanos, broadcast);
        } finally {
            if (needsWaker() && ready.getAsBoolean()) {
                wakeOne();
            }
        }
    }

    private <T> @Nullable T spinFor(Spin spin, Supplier<@Nullable T> attempt, long nanos, long lingerNanos) {
        if (spinning || !spin.isWorthTrying() || !SPINNING.compareAndSet(this, false, true)) {
            return null;
        }
        try {
            return spin.until(ready, nanos, lingerNanos) ? attempt.get() : null;
        } finally {
            spinning = false;
        }
    }

    private <T> @Nullable T sleepFor(Supplier<@Nullable T> attempt, long nanos, int firstBroadcast)
            throws InterruptedException {
        long start = nanos == FOREVER ? 0 : System.nanoTime();
        int broadcast = firstBroadcast;
        for (long remaining = nanos; remaining > 0; ) {
            sleep(remaining, broadcast);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            broadcast = broadcasts.get();
            T found = attempt.get();
            if (found != null) {
                return found;
            }
            remaining = nanos == FOREVER ? nanos : nanos - (System.nanoTime() - start);
        }
        return null;
    }

    private void sleep(long nanos, int broadcast) {
        Sleeper sleeper = enlist();
        try {
            // Looking may block on a lock, which can swallow the waker's permit. So its marks are read last.
            if (!ready.getAsBoolean() && !sleeper.woken && broadcasts.get() == broadcast) {
                sleeper.parker.park(nanos);
            }
        } finally {
            if (sleeper.woken || !tryDelist(sleeper)) {
                waking = false;
            }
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

    /** Returns false if a waker has taken the sleeper off the list first. */
    private boolean tryDelist(Sleeper sleeper) {
        lock.lock();
        try {
            if (!sleeper.woken) {
                unlink(sleeper);
            }
            return !sleeper.woken;
        } finally {
            lock.unlock();
        }
    }

    /** If another has become a searcher meanwhile, nothing is owed: that one has yet to look. */
    private void wakeOne() {
        Sleeper chosen;
        lock.lock();
        try {
            chosen = !needsWaker() ? null : spin == null ? list.oldest() : newestSettled();
            if (chosen == null) {
                return;
            }
            waking = true;
            unlink(chosen);
            chosen.woken = true;
        } finally {
            lock.unlock();
        }
        chosen.parker.unpark();
    }

    /**
     * Passes over the few that have only just gone to sleep. The scheduler tends to put such a thread back where it
     * was, behind whatever runs there now, but finds an idle processor for one that has rested.
     */
    private @Nullable Sleeper newestSettled() {
        Sleeper sleeper = list.newest();
        long now = System.nanoTime();
        for (int passed = 0; passed < MOST_PASSED && sleeper != null && sleeper.older != null; passed++) {
            if (now - sleeper.since >= SETTLED_NANOS) {
                break;
            }
            sleeper = sleeper.older;
        }
        return sleeper;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void unlink(Sleeper sleeper) {
        list.remove(sleeper);
        sleepers--;
    }
}
