package dev.pool.core.internal.sizing;

/**
 * Compares two sizes, and stops as soon as the difference stands out from the noise. While it does not, the pool goes
 * back and forth between them, so that a drift in the load touches both alike.
 *
 * <p>The larger size wins if its added threads yield a certain share of what the others do, whichever way the step
 * goes. Threads that add nothing therefore lose in both directions, and noise cannot walk the size upwards.
 *
 * @param base the size that has proved best
 * @param trial the other
 * @param onTrial whether the pool is at the other now
 * @param step the step that led from one to the other
 * @param spentNanos how long the comparison has taken
 * @param held why the pool was at the base size
 */
record Trying(Measurement base, Measurement trial, boolean onTrial, Step step, double spentNanos, Reason held)
        implements Phase {
    /** The least that an added thread must yield, as a share of the others' average. */
    private static final double WORTHWHILE = 0.21;

    /** With no processor to spare, a smaller yield was only taken from other threads. */
    private static final double WORTHWHILE_WHEN_FULL = 0.75;

    /** Differences in yield below this are not worth the time that it takes to see them. */
    private static final double RESOLUTION = 0.12;

    /** The time to measure for, multiplied by the step's width: many time slices, however short the tasks. */
    private static final double SHORTEST_NANOS = 15e6;

    private static final double LONGEST_NANOS = 1.5e9;
    private static final double LONGEST_TASKS = 50;

    private static final double ERRORS_TO_REFUSE = 1.3;
    private static final int FEW_THREADS = 8;

    static Trying begin(Measurement base, int size, Step step, Reason held) {
        return new Trying(base, Measurement.of(size), true, step, 0, held);
    }

    @Override
    public int size() {
        return onTrial ? trial.size() : base.size();
    }

    @Override
    public Reason reason() {
        return step.streak() > 0 ? Reason.moving(base.size(), trial.size()) : held;
    }

    @Override
    public Phase next(Reading tick) {
        double spent = spentNanos + tick.nanos();
        return (onTrial
                        ? new Trying(base, trial.plus(tick), true, step, spent, held)
                        : new Trying(base.plus(tick), trial, false, step, spent, held))
                .judge(tick);
    }

    private Phase judge(Reading tick) {
        Measurement larger = step.up() ? trial : base;
        Measurement smaller = step.up() ? base : trial;
        double added = (double) larger.size() / smaller.size() - 1;
        double width = Math.log1p(added);
        if (!trial.hasFullRound() || trial.nanos() * Math.min(width, Math.log(2)) < SHORTEST_NANOS) {
            return this;
        }
        if (larger.succeeded() == 0 || smaller.succeeded() == 0) {
            return (larger.succeeded() > 0) == step.up() ? keep(step, tick) : refuse(tick);
        }
        double gain = Math.log(larger.throughput() / smaller.throughput());
        double margin = gain - Math.log(worthwhile(added, tick));
        double lead = step.up() ? margin : -margin;
        double dispersion = dispersion();
        double error = Math.sqrt(base.variance(dispersion) + trial.variance(dispersion));

        boolean longEnough = error < RESOLUTION * width
                || spentNanos
                        > Math.max(LONGEST_NANOS, LONGEST_TASKS * base.times().mean());
        if (lead > error * errorsToKeep(error, longEnough)) {
            return keep(gain < -error ? step.widest() : step, tick);
        }
        if (longEnough || lead < -error * ERRORS_TO_REFUSE) {
            return refuse(tick);
        }
        Measurement present = onTrial ? trial : base;
        Measurement other = onTrial ? base : trial;
        if (present.ended() < 2 * other.ended() + 4 * present.size()) {
            return this;
        }
        return new Trying(base.resumed(), trial.resumed(), !onTrial, step, spentNanos, held);
    }

    /** By how many standard errors the trial must lead to be kept. */
    private double errorsToKeep(double error, boolean longEnough) {
        if (longEnough) {
            return step.up() ? 0.5 : 0; // In doubt, the smaller size.
        }
        if (!step.hasMomentum()) {
            return 2;
        }
        // Stopping short costs much, and the next step checks this one. A few threads end too few tasks to judge by,
        // and do little harm, so a climb passes through them unless they are plainly worse.
        return step.up() && trial.size() <= FEW_THREADS && error > 0.25 ? -1 : 0.5;
    }

    /**
     * The factor by which throughput must rise for a share of added threads. Pools on one bottleneck can each gain by
     * taking from the rest, and would all race to their maximum. So this supposes rivals of the pool's own size on its
     * bottleneck, and asks for what it would take from them on top of a worthwhile gain for all.
     */
    private static double worthwhile(double added, Reading tick) {
        double share = added / (1 + tick.rivals());
        double gain = (1 + added) / (1 + share) * (1 + WORTHWHILE * share);
        return tick.processorsFull() ? Math.max(gain, 1 + WORTHWHILE_WHEN_FULL * added) : gain;
    }

    /** Both sizes' scatter together, and more while there are few ticks: those seldom show the longest tasks. */
    private double dispersion() {
        RunTimes one = base.times();
        RunTimes two = trial.times();
        double freedom = one.freedom() + two.freedom() + 1;
        double seen = (one.dispersion() * one.freedom() + two.dispersion() * two.freedom()) / freedom;
        return seen * (1 + 16 / freedom) + 1 / freedom;
    }

    private Phase keep(Step taken, Reading tick) {
        Measurement kept = onTrial ? trial : trial.resumed();
        return new Holding(kept, taken.kept(), 0, Reason.moving(base.size(), trial.size())).tryIfDue(tick);
    }

    private Phase refuse(Reading tick) {
        Reason why = step.up() || !held.explains(base.size()) ? Reason.refused(base, trial, tick) : held;
        return new Holding(onTrial ? base.resumed() : base, step.refused(), 0, why);
    }
}
