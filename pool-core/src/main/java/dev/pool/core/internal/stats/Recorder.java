package dev.pool.core.internal.stats;

import dev.pool.core.stats.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One worker's log of outcomes and times.
 *
 * <p>The worker appends to a page with plain stores. Whoever holds the lock of {@link Statistics} folds the new lines
 * into the totals: a reader, or the worker when its page is full. A worker that cannot get the lock at once leaves the
 * page for the next holder and takes a fresh one, so it never waits. A worker's memory is one page, however many names
 * its tasks have.
 *
 * <p>A call that runs out of memory has logged nothing, and may be repeated.
 */
public final class Recorder {
    private static final int LINE = 3;
    private static final int FIRST_LINES = 2;
    private static final int MOST_LINES = 128;

    /**
     * One line of three longs for each task: a header (slice, name, outcome), the wait and the run time. A negative
     * outcome or time is absent. The last line may so far have only its name and outcome.
     */
    static final class Page {
        private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

        /** Element 0 says where the lines end, and shares its cache line with nothing that others write. */
        private final long[] longs;

        /** The first line whose outcome is not yet folded. Guarded by the lock, as is {@link #timesFolded}. */
        private int outcomesFolded;

        private int timesFolded;

        private Page(int lines) {
            longs = new long[1 + lines * LINE];
            clear();
        }

        private void clear() {
            outcomesFolded = 1;
            timesFolded = 1;
            longs[0] = 1;
        }

        /** The acquire pairs with the release in {@link #endAt}. Needs the lock. */
        void foldInto(Statistics statistics) {
            int end = (int) (long) LONGS.getAcquire(longs, 0);
            int whole = end - (end - 1) % LINE;
            for (int from = timesFolded, to = from; from < whole; from = to) {
                long header = longs[from];
                while (to < whole && longs[to] == header) {
                    to += LINE;
                }
                Account account = foldOutcomes(statistics, header, to);
                int slice = (int) (header >> Integer.SIZE);
                account.waits.addAll(slice, longs, from + 1, to, LINE);
                account.runs.addAll(slice, longs, from + 2, to, LINE);
                timesFolded = to;
            }
            if (whole < end) {
                foldOutcomes(statistics, (long) LONGS.getOpaque(longs, whole), whole + LINE);
            }
        }

        /** Counts the lines before {@code to}, of which all that are new have this header. */
        private Account foldOutcomes(Statistics statistics, long header, int to) {
            Account account = statistics.account((int) header >>> Byte.SIZE);
            account.fold((byte) header, (to - outcomesFolded) / LINE);
            outcomesFolded = to;
            return account;
        }

        private void endAt(int end) {
            LONGS.setRelease(longs, 0, (long) end);
        }
    }

    private final Statistics statistics;

    /** Replaced only by the worker, and only after the old one is folded or left. */
    private volatile Page page = new Page(FIRST_LINES);

    Recorder(Statistics statistics) {
        this.statistics = statistics;
    }

    /**
     * Logs the outcome of the running task ahead of its times, so that it counts before its future ends.
     *
     * @param name the name's number
     * @param outcome how the task ended
     */
    public void record(int name, Outcome outcome) {
        Page open = openPage();
        int at = (int) open.longs[0];
        open.longs[at] = header(name, outcome);
        open.endAt(at + 1);
    }

    /**
     * Logs a task that has returned.
     *
     * @param name the name's number
     * @param outcome how it ended, or null if that has been logged or counted
     * @param waitNanos how long it waited, or -1 if that is not known
     * @param runNanos how long it ran
     * @param end when it returned
     */
    public void record(int name, @Nullable Outcome outcome, long waitNanos, long runNanos, long end) {
        Page open = openPage();
        long[] longs = open.longs;
        int begun = ((int) longs[0] - 1) % LINE;
        int at = (int) longs[0] - begun;
        long header = begun == 0 ? header(name, outcome) : longs[at];
        Page.LONGS.setOpaque(longs, at, (long) RecentTimes.sliceAt(end) << Integer.SIZE | header);
        longs[at + 1] = waitNanos;
        longs[at + 2] = runNanos;
        open.endAt(at + LINE);
    }

    @SuppressWarnings("EnumOrdinal")
    private static long header(int name, @Nullable Outcome outcome) {
        return (long) name << Byte.SIZE | (outcome == null ? 0xFF : outcome.ordinal());
    }

    private Page openPage() {
        Page current = page;
        return current.longs[0] < current.longs.length ? current : turnPage();
    }

    /** Pages start small and grow, since a virtual thread may live for one task. */
    private Page turnPage() {
        Page full = page;
        int lines = full.longs.length / LINE;
        if (lines == MOST_LINES && statistics.lock.tryLock()) {
            try {
                statistics.foldLeftPages();
                full.foldInto(statistics);
                full.clear();
                return full;
            } finally {
                statistics.lock.unlock();
            }
        }
        Page fresh = new Page(Math.min(lines * 4, MOST_LINES));
        statistics.leave(full);
        page = fresh;
        return fresh;
    }

    /** Hands in the last page. The worker logs nothing after this. */
    public void close() {
        statistics.leave(page);
    }

    Page page() {
        return page;
    }
}
