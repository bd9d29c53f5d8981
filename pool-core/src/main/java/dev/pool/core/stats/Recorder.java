package dev.pool.core.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One worker's log of outcomes and times. It is public for the engine alone, and no part of the API.
 *
 * <p>The worker appends to a page with plain stores. Whoever holds the lock of {@link Statistics} folds the new lines
 * into the totals: a reader, or the worker when its page is full. A worker that cannot get the lock at once leaves the
 * page for the next holder and takes a fresh one, so it never waits. A worker's memory is one page, however many names
 * its tasks have.
 */
public final class Recorder {
    private static final int LINE = 3;
    private static final int FIRST_LINES = 2;
    private static final int MOST_LINES = 128;

    /** Lines of three longs: a header, the wait and the run time. A negative time is absent. */
    static final class Page {
        private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

        /** Element 0 says where the lines end, and shares its cache line with nothing that others write. */
        private final long[] longs;

        /** Where folding has got to. Guarded by the lock. */
        private int folded = 1;

        private Page(int lines) {
            longs = new long[1 + lines * LINE];
            longs[0] = 1;
        }

        /**
         * Takes each run of lines with one header together. The acquire pairs with the release in {@link
         * Recorder#append}. Needs the lock.
         */
        void foldInto(Statistics statistics) {
            int end = (int) (long) LONGS.getAcquire(longs, 0);
            for (int from = folded, to = from; from < end; from = to) {
                long header = longs[from];
                while (to < end && longs[to] == header) {
                    to += LINE;
                }
                Account account = statistics.account((int) header >>> Byte.SIZE);
                int slice = (int) (header >> Integer.SIZE);
                account.fold((byte) header, (to - from) / LINE);
                account.waits.addAll(slice, longs, from + 1, to, LINE);
                account.runs.addAll(slice, longs, from + 2, to, LINE);
            }
            folded = end;
        }
    }

    private final Statistics statistics;

    /** Replaced only by the worker, and only after the old one is folded or left. */
    private volatile Page page = new Page(FIRST_LINES);

    Recorder(Statistics statistics) {
        this.statistics = statistics;
    }

    /**
     * Logs an outcome whose times will follow.
     *
     * @param name the name's number
     * @param outcome how the task ended
     */
    public void record(int name, Outcome outcome) {
        record(name, outcome, -1, -1, 0);
    }

    /**
     * Logs a task that has returned.
     *
     * @param name the name's number
     * @param outcome how it ended, or null if that has been logged
     * @param waitNanos how long it waited, or -1 if that is not known
     * @param runNanos how long it ran
     * @param end when it returned
     */
    @SuppressWarnings("EnumOrdinal")
    public void record(int name, @Nullable Outcome outcome, long waitNanos, long runNanos, long end) {
        int code = outcome == null ? 0xFF : outcome.ordinal();
        append((long) RecentTimes.sliceAt(end) << Integer.SIZE | (long) name << Byte.SIZE | code, waitNanos, runNanos);
    }

    private void append(long header, long waitNanos, long runNanos) {
        long[] longs = page.longs;
        if (longs[0] == longs.length) {
            longs = turnPage().longs;
        }
        int at = (int) longs[0];
        longs[at] = header;
        longs[at + 1] = waitNanos;
        longs[at + 2] = runNanos;
        Page.LONGS.setRelease(longs, 0, (long) at + LINE);
    }

    /** Pages start small and grow, since a virtual thread may live for one task. */
    private Page turnPage() {
        Page full = page;
        int lines = full.longs.length / LINE;
        if (lines == MOST_LINES && statistics.lock.tryLock()) {
            try {
                statistics.foldLeftPages();
                full.foldInto(statistics);
                full.folded = 1;
                full.longs[0] = 1;
                return full;
            } finally {
                statistics.lock.unlock();
            }
        }
        statistics.leave(full);
        page = new Page(Math.min(lines * 4, MOST_LINES));
        return page;
    }

    /** Hands in the last page. The worker logs nothing after this. */
    public void close() {
        statistics.leave(page);
    }

    Page page() {
        return page;
    }
}
