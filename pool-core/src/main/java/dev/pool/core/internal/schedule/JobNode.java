package dev.pool.core.internal.schedule;

import dev.pool.core.internal.timer.Alarm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An alarm that holds jobs, and a node of its stripe's list. The stripe's lock guards it. */
abstract class JobNode extends Alarm {
    @Nullable
    JobNode older;

    @Nullable
    JobNode newer;

    abstract void addJobsTo(List<Job<?>> jobs);

    /** Returns whether the node is now of no more use. */
    abstract boolean remove(Job<?> job);

    /** The alarm of one job, which rings when that is due. */
    static final class Single extends JobNode {
        private final Job<?> job;

        Single(Job<?> job) {
            this.job = job;
        }

        @Override
        protected void ring() {
            job.fire();
        }

        @Override
        void addJobsTo(List<Job<?>> jobs) {
            jobs.add(job);
        }

        @Override
        boolean remove(Job<?> own) {
            return true;
        }
    }

    /**
     * Jobs that were scheduled one after another, and have no alarms yet. It rings well before the first is due, and each
     * that is left then gets its own. So a timer that is cancelled soon costs one slot in an array, and touches no other
     * timer's memory.
     */
    static final class Batch extends JobNode {
        static final int SIZE = 64;

        final @Nullable Job<?>[] jobs = new Job<?>[SIZE];
        private final JobStripe stripe;

        /** When it rings. */
        long ringsAt;

        private int used;
        private int live;

        Batch(JobStripe stripe, long ringsAt) {
            this.stripe = stripe;
            this.ringsAt = ringsAt;
        }

        @Override
        protected void ring() {
            stripe.split(this);
        }

        boolean isOpen() {
            return used < SIZE;
        }

        void add(Job<?> job) {
            job.node = this;
            job.slot = (byte) used;
            jobs[used++] = job;
            live++;
        }

        /** Takes no more jobs. Returns whether it is empty. */
        boolean close() {
            used = SIZE;
            return live == 0;
        }

        @Override
        void addJobsTo(List<Job<?>> all) {
            for (Job<?> job : jobs) {
                if (job != null) {
                    all.add(job);
                }
            }
        }

        @Override
        boolean remove(Job<?> job) {
            jobs[job.slot] = null;
            return --live == 0 && !isOpen();
        }
    }
}
