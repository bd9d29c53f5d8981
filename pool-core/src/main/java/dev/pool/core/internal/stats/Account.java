package dev.pool.core.internal.stats;

import dev.pool.core.stats.Outcome;
import java.util.concurrent.atomic.AtomicLongArray;

/** The totals of one task name. */
@SuppressWarnings("EnumOrdinal")
final class Account {
    static final int OUTCOMES = Outcome.values().length;

    /** Where the counts begin, a cache line into their array; as much again is left after them. */
    private static final int SUBMITTED = 8;

    private static final int ENDED = SUBMITTED + 1;

    final String name;

    /** What threads other than workers count: submissions, then each outcome. */
    private final AtomicLongArray direct = new AtomicLongArray(ENDED + OUTCOMES + SUBMITTED);

    /** What workers have recorded. Guarded by the lock of {@link Statistics}, as are the times. */
    private final long[] folded = new long[OUTCOMES];

    final RecentTimes waits = new RecentTimes();
    final RecentTimes runs = new RecentTimes();

    Account(String name) {
        this.name = name;
    }

    void countSubmitted(long tasks) {
        direct.getAndAdd(SUBMITTED, tasks);
    }

    long submitted() {
        return direct.get(SUBMITTED);
    }

    void count(Outcome outcome, long tasks) {
        direct.getAndAdd(ENDED + outcome.ordinal(), tasks);
    }

    /** Adds outcomes that a worker has logged, given by ordinal. A negative one is absent. */
    void fold(int outcome, int count) {
        if (outcome >= 0) {
            folded[outcome] += count;
        }
    }

    long ended(Outcome outcome) {
        return folded[outcome.ordinal()] + direct.get(ENDED + outcome.ordinal());
    }
}
