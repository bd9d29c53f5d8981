package dev.pool.core.internal.schedule;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Limits;
import dev.pool.core.internal.schedule.JobStripe.Verdict;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.timer.SpinLock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * All stripes of one scheduler, and the bound that they share: its jobs and what waits in its backlog come to no more
 * than {@code queue-capacity}. Each stripe spends a grant of room on its own. One that has none left takes every
 * stripe's lock, in order, and shares out anew what is free, so a job is refused only when there is no room at all.
 */
final class PendingJobs {
    private final Engine engine;
    private final JobStripe[] stripes = new JobStripe[SpinLock.stripeCount()];

    PendingJobs(Engine engine, Firings firings) {
        this.engine = engine;
        Arrays.setAll(stripes, index -> new JobStripe.Padded(firings));
    }

    JobStripe stripeOfCurrentThread() {
        return stripes[SpinLock.stripeOfCurrentThread(stripes.length)];
    }

    Verdict add(Job<?> job, long now) {
        while (true) {
            Verdict verdict = job.stripe.add(job, now, engine.limits());
            if (verdict != Verdict.FULL || !tryGrant(job.stripe)) {
                return verdict;
            }
        }
    }

    private boolean tryGrant(JobStripe asking) {
        for (JobStripe stripe : stripes) {
            stripe.lock();
        }
        try {
            Limits limits = engine.limits();
            long jobs = 0;
            long queued = engine.backlog.size();
            for (JobStripe stripe : stripes) {
                jobs += stripe.size;
                queued -= stripe.fired;
            }
            int free = (int) (limits.settings().queueCapacity() - jobs - Math.max(0, queued));
            int share = free <= 0 ? free : free / (2 * stripes.length);
            for (JobStripe stripe : stripes) {
                stripe.room = share;
                stripe.grantedUnder = limits;
            }
            if (free > 0) {
                asking.room += free - share * stripes.length;
            }
            return free > 0;
        } finally {
            for (JobStripe stripe : stripes) {
                stripe.unlock();
            }
        }
    }

    /** Takes no more jobs and repeats none. Returns those that there are, in the order in which they are due. */
    List<Job<?>> close() {
        List<Job<?>> jobs = new ArrayList<>();
        for (JobStripe stripe : stripes) {
            stripe.close(jobs);
        }
        return inOrder(jobs);
    }

    /** Returns the jobs in the same order. */
    List<Job<?>> setPause(Pause pause) {
        List<Job<?>> jobs = new ArrayList<>();
        for (JobStripe stripe : stripes) {
            stripe.setPause(pause, jobs);
        }
        return inOrder(jobs);
    }

    private static List<Job<?>> inOrder(List<Job<?>> jobs) {
        // A periodic job's time may still move, which a sort does not allow for.
        record Timed(Job<?> job, long delay) {}
        long now = System.nanoTime();
        return jobs.stream()
                .map(job -> new Timed(job, job.dueTime() - now))
                .sorted((one, other) -> Long.compare(one.delay, other.delay))
                .<Job<?>>map(Timed::job)
                .toList();
    }

    /** Sees every job that was added before the call, since it takes the locks. */
    int size() {
        int size = 0;
        for (JobStripe stripe : stripes) {
            size += stripe.lockedSize();
        }
        return size;
    }

    void reportCancellations() {
        for (JobStripe stripe : stripes) {
            stripe.reportCancellations();
        }
    }
}
