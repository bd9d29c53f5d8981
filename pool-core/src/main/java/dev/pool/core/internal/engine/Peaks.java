package dev.pool.core.internal.engine;

import dev.pool.core.settings.QueueType;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The most workers that were busy, and the most entries that waited, between two looks of a {@link Reader}.
 *
 * <p>Busy workers are counted when one starts or stops waiting, which a worker that goes from entry to entry never does.
 * A backlog is longest just before it shrinks, so it is measured when an entry is about to leave it, but only once in a
 * tick of a quarter of a millisecond. Its peak is so short by at most what came and went within one tick. Nothing is
 * counted until there is a reader.
 */
public final class Peaks {
    private static final int TICK_SHIFT = 18;

    /** One observer's view. Its looks change nothing that another sees. */
    public final class Reader {
        /** Guarded by {@link #readers}. */
        private Peak unread = Peak.NONE;

        private Reader() {}

        /** The peaks since this reader last asked, or was made. */
        public Peak next() {
            synchronized (readers) {
                handOut();
                Peak peak = unread;
                unread = Peak.NONE;
                return peak;
            }
        }
    }

    /** The two need not have been at the same moment. */
    public record Peak(int active, int queued) {
        static final Peak NONE = new Peak(0, 0);
    }

    private final Engine engine;
    private final AtomicInteger active = new AtomicInteger();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicLong measuredTick = new AtomicLong();
    private final Set<Reader> readers = Collections.newSetFromMap(new WeakHashMap<>());

    private volatile boolean wanted;

    Peaks(Engine engine) {
        this.engine = engine;
    }

    public Reader newReader() {
        synchronized (readers) {
            wanted = true;
            handOut();
            Reader reader = new Reader();
            readers.add(reader);
            return reader;
        }
    }

    /** The present levels count for the time that ends here, and for the time that begins. */
    private void handOut() {
        int mostActive = active.getAndSet(0);
        int mostQueued = queued.getAndSet(0);
        noteBusy();
        measureBacklog();
        mostActive = Math.max(mostActive, active.get());
        mostQueued = Math.max(mostQueued, queued.get());
        for (Reader reader : readers) {
            reader.unread = new Peak(
                    Math.max(reader.unread.active(), mostActive), Math.max(reader.unread.queued(), mostQueued));
        }
    }

    /** Call after a worker has got an entry, other than straight after its last. */
    void noteBusy() {
        if (wanted) {
            raise(active, engine.workers.busy());
        }
    }

    /** Call before an entry is taken out of the backlog, other than to be run. */
    void noteRemoval() {
        if (wanted) {
            noteBacklog(System.nanoTime());
        }
    }

    /** Whether a worker that ran an entry between these times should call {@link #noteBacklog}. It reads no memory. */
    public static boolean spansTick(long start, long end) {
        return (start ^ end) >>> TICK_SHIFT != 0;
    }

    /** Measures the backlog unless that was done in this tick, and says whether it did, which may have taken a lock. */
    boolean noteBacklog(long now) {
        long tick = now >> TICK_SHIFT;
        long measured = measuredTick.get();
        if (!wanted || tick == measured || !measuredTick.compareAndSet(measured, tick)) {
            return false;
        }
        measureBacklog();
        return true;
    }

    /** A program's own queue may take any time to count its elements. */
    private void measureBacklog() {
        if (engine.settings().queueType() != QueueType.CUSTOM) {
            raise(queued, engine.backlog.size());
        }
    }

    private static void raise(AtomicInteger peak, int level) {
        for (int seen = peak.get(); level > seen && !peak.compareAndSet(seen, level); ) {
            seen = peak.get();
        }
    }
}
