package dev.pool.core.internal.schedule;

import dev.pool.core.internal.timer.SpinLock;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.Outcome;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How the periodic jobs of one name have fared. Its lock is a leaf, and guards the figures. */
@SuppressWarnings("serial")
final class JobRecord extends SpinLock {
    private static final long NEVER = Long.MIN_VALUE;

    private final String name;

    /** Those that are scheduled, unless they have no name: there may be millions of those. */
    private final Set<PeriodicJob> jobs = ConcurrentHashMap.newKeySet();

    private long lastStartMillis = NEVER;
    private @Nullable Outcome lastOutcome;
    private long lastRunNanos;
    private long latenessNanos;
    private long missed;
    private long failuresInARow;

    JobRecord(String name) {
        this.name = name;
    }

    void add(PeriodicJob job) {
        jobs.add(job);
    }

    void remove(PeriodicJob job) {
        jobs.remove(job);
    }

    void started(long lateness, long skipped) {
        long millis = System.currentTimeMillis();
        lock();
        lastStartMillis = millis;
        latenessNanos = lateness;
        missed += skipped;
        unlock();
    }

    void ended(Outcome outcome, long runNanos, long skipped) {
        lock();
        lastOutcome = outcome;
        lastRunNanos = runNanos;
        missed += skipped;
        if (outcome == Outcome.SUCCEEDED) {
            failuresInARow = 0;
        } else if (outcome == Outcome.FAILED || outcome == Outcome.EXPIRED) {
            failuresInARow++;
        }
        unlock();
    }

    JobStats read() {
        Instant wallClock = Instant.now();
        long now = System.nanoTime();
        boolean running = false;
        long soonest = Long.MAX_VALUE;
        for (PeriodicJob job : jobs) {
            long delay = job.dueTime() - now;
            if (job.isRunning()) {
                running = true;
            } else {
                soonest = Math.min(soonest, delay);
            }
        }
        Instant nextRun = soonest == Long.MAX_VALUE ? null : wallClock.plusNanos(soonest);
        lock();
        try {
            return new JobStats(
                    name,
                    running,
                    lastStartMillis == NEVER ? null : Instant.ofEpochMilli(lastStartMillis),
                    lastOutcome,
                    lastRunNanos,
                    latenessNanos,
                    nextRun,
                    Math.max(0, -soonest),
                    missed,
                    failuresInARow);
        } finally {
            unlock();
        }
    }
}
