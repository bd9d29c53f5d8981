package dev.pool.core.internal.schedule;

import dev.pool.core.internal.engine.Limits;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.SpinLock;
import dev.pool.core.stats.Outcome;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that some of a scheduler's callers have given it: one-time jobs until they fire, and periodic ones until they
 * end. It makes each {@link Job}'s transitions. One lock covers those, the room and the counts, so that scheduling and
 * cancelling take one atomic instruction each.
 *
 * <p>The lock is taken before those of the timer and the backlog, and no user's code runs under it. A firing is queued
 * under it, so once a stripe is closed and has no pending job, nothing more reaches the engine.
 */
@SuppressWarnings("serial")
class JobStripe extends SpinLock {
    enum Verdict {
        ADDED,
        /** Here, at least. Other stripes may have room. */
        FULL,
        CLOSED,
        NO_TIMER
    }

    /** Keeps the fields above a cache line from the next stripe's lock. */
    static final class Padded extends JobStripe {
        long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;

        Padded(Firings firings) {
            super(firings);
        }
    }

    /** A job with a shorter delay gets its own alarm at once. */
    private static final long BATCHED_NANOS = 20_000_000;

    /** How long a batch may keep its array for the sake of one job. */
    private static final long LONGEST_BATCH_NANOS = 1_000_000_000;

    final Firings firings;

    /** How many jobs it has, and how many of those are periodic and have fired. */
    int size;

    int fired;

    /** How many more it may take, as granted under these limits. Negative if the capacity has been lowered. */
    int room;

    @Nullable
    Limits grantedUnder;

    private boolean closed;
    private Pause pause = Pause.NONE;
    private @Nullable JobNode newest;
    private JobNode.@Nullable Batch batch;

    /** Cancellations, all of one name, that the statistics have yet to hear of. */
    private long cancelled;

    private int cancelledName;

    JobStripe(Firings firings) {
        this.firings = firings;
    }

    // ---- In.

    /** A job that is due already gets no alarm, and the caller owes it a call of {@link Job#fire}. */
    @SuppressWarnings("ReferenceEquality") // Each change of the settings makes new limits.
    Verdict add(Job<?> job, long now, Limits limits) {
        lock();
        try {
            if (closed) {
                return Verdict.CLOSED;
            }
            if (room <= 0 || grantedUnder != limits) {
                return Verdict.FULL;
            }
            long delay = job.due - now;
            boolean placed = (delay >= BATCHED_NANOS && !job.isPeriodic())
                    ? addToBatch(job, now + Math.min(delay / 2, LONGEST_BATCH_NANOS))
                    : addSingle(job, delay > 0);
            if (!placed) {
                return Verdict.NO_TIMER;
            }
            room--;
            size++;
            return Verdict.ADDED;
        } finally {
            unlock();
        }
    }

    private boolean addSingle(Job<?> job, boolean timed) {
        JobNode single = new JobNode.Single(job);
        if (timed && !single.set(job.due - Firings.LEAD_NANOS)) {
            single.cancel();
            return false;
        }
        job.node = single;
        link(single);
        return true;
    }

    private boolean addToBatch(Job<?> job, long ringsBy) {
        JobNode.Batch open = batch;
        if (open == null || !open.isOpen()) {
            open = new JobNode.Batch(this, ringsBy);
            if (!open.set(ringsBy)) {
                open.cancel();
                return false;
            }
            link(open);
            batch = open;
        } else if (ringsBy - open.ringsAt < 0) {
            open.ringsAt = ringsBy;
            open.set(ringsBy); // It is pending, so the timer has a thread.
        }
        open.add(job);
        return true;
    }

    /** On the timer's thread. If it runs out of memory it is called again, and goes on from there. */
    void split(JobNode.Batch rung) {
        lock();
        try {
            if (rung.close()) {
                discard(rung);
            }
            for (Job<?> job : rung.jobs) {
                if (job != null) {
                    addSingle(job, true);
                    if (rung.remove(job)) {
                        discard(rung);
                    }
                }
            }
        } finally {
            unlock();
        }
    }

    // ---- Transitions.

    /** The winner owes the engine a signal. A one-time job takes its room with it into the backlog. */
    boolean tryFire(Job<?> job, long due, Task task) {
        lock();
        try {
            // A caller that raced with the timer may come after a whole run, when the job is pending for its next.
            if (job.state() != Job.PENDING || job.due != due || pause.holds(job)) {
                return false;
            }
            firings.append(task);
            job.fired(task);
            job.moveTo(Job.FIRED);
            if (job.isPeriodic()) {
                fired++;
            } else {
                takeOut(job);
            }
            return true;
        } finally {
            unlock();
        }
    }

    /** Returns false if the job has been cancelled, or the stripe closed. */
    boolean tryRepeat(PeriodicJob job, long due) {
        boolean timerRuns;
        lock();
        try {
            if (closed || job.state() != Job.FIRED) {
                return false;
            }
            fired--;
            job.due = due;
            job.moveTo(Job.PENDING);
            timerRuns = Objects.requireNonNull(job.node).set(due - Firings.LEAD_NANOS);
        } finally {
            unlock();
        }
        // Nobody else may ever set an alarm, so this thread sees to it.
        while (!timerRuns && job.state() == Job.PENDING) {
            firings.logNoTimer();
            Heap.pause();
            timerRuns = Alarm.tryStartTimer();
        }
        return true;
    }

    /** The winner owes the listeners and the future. */
    boolean tryCancelPending(Job<?> job) {
        lock();
        try {
            if (job.state() != Job.PENDING) {
                return false;
            }
            end(job, Job.CANCELLED);
            if (job.name != cancelledName) {
                flushCount();
                cancelledName = job.name;
            }
            cancelled++;
            return true;
        } finally {
            unlock();
        }
    }

    /** The winner owes the count. */
    boolean tryReleasePending(Job<?> job) {
        lock();
        try {
            if (job.state() != Job.PENDING) {
                return false;
            }
            end(job, Job.RELEASED);
            return true;
        } finally {
            unlock();
        }
    }

    /** The winner owes the future. */
    boolean tryEndFired(PeriodicJob job, int state) {
        lock();
        try {
            if (job.state() != Job.FIRED) {
                return false;
            }
            fired--;
            end(job, state);
            return true;
        } finally {
            unlock();
        }
    }

    private void end(Job<?> job, int state) {
        job.moveTo(state);
        takeOut(job);
        room++;
        job.work = null;
        job.wrapper = null;
        if (job instanceof PeriodicJob periodic) {
            periodic.record().remove(periodic);
        }
    }

    private void takeOut(Job<?> job) {
        JobNode node = Objects.requireNonNull(job.node);
        job.node = null;
        size--;
        if (node.remove(job)) {
            discard(node);
        }
    }

    // ---- The list.

    private void link(JobNode node) {
        node.older = newest;
        if (newest != null) {
            newest.newer = node;
        }
        newest = node;
    }

    /** Does nothing the second time. */
    private void discard(JobNode node) {
        node.cancel();
        if (node.older != null) {
            node.older.newer = node.newer;
        }
        if (node.newer != null) {
            node.newer.older = node.older;
        } else if (newest == node) {
            newest = node.older;
        }
        node.older = null;
        node.newer = null;
    }

    /** Takes no more jobs and repeats none, and adds those that it has to a list. */
    void close(List<Job<?>> jobs) {
        lock();
        try {
            closed = true;
            if (batch != null && batch.close()) {
                discard(batch);
            }
            addJobsTo(jobs);
        } finally {
            unlock();
        }
    }

    /** Also adds its jobs to a list, since the caller owes a firing to each that was held and is due. */
    void setPause(Pause next, List<Job<?>> jobs) {
        lock();
        try {
            pause = next;
            addJobsTo(jobs);
        } finally {
            unlock();
        }
    }

    private void addJobsTo(List<Job<?>> jobs) {
        for (JobNode node = newest; node != null; node = node.older) {
            node.addJobsTo(jobs);
        }
    }

    // ---- Counts.

    int lockedSize() {
        lock();
        try {
            return size;
        } finally {
            unlock();
        }
    }

    void reportCancellations() {
        lock();
        try {
            flushCount();
        } finally {
            unlock();
        }
    }

    private void flushCount() {
        if (cancelled > 0) {
            firings.countUnfired(cancelledName, Outcome.CANCELLED, cancelled);
            cancelled = 0;
        }
    }
}
