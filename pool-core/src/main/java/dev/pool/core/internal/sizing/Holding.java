package dev.pool.core.internal.sizing;

/**
 * Stays at one size and measures it: just long enough to compare the next with, or for a while if the search has
 * settled. The search never ends, since a dependency can gain capacity without any sign at the present size.
 *
 * @param base the size, and what it has done lately
 * @param step what to try next
 * @param heldNanos how long it has been held
 * @param reason why this size
 */
record Holding(Measurement base, Step step, double heldNanos, Reason reason) implements Phase {
    private static final double PAUSE_NANOS = 500e6;
    private static final double PAUSE_TASKS = 25;

    private static final double VISIBLE_ERRORS = 4;

    /** Begins a search with nothing known. */
    static Holding afresh(int size, Reason reason) {
        return new Holding(Measurement.of(size), Step.DOUBLE, 0, reason);
    }

    @Override
    public int size() {
        return base.size();
    }

    @Override
    public Phase next(Reading tick) {
        return new Holding(base.plus(tick), step, heldNanos + tick.nanos(), reason).tryIfDue(tick);
    }

    @Override
    public Phase rest(Reading tick) {
        return new Holding(base, step, heldNanos + tick.nanos(), reason);
    }

    Phase tryIfDue(Reading tick) {
        if (base.toSkip() > 0 || !base.hasFullRound() || base.times().ticks() < 2) {
            return this;
        }
        double pause = Math.max(PAUSE_NANOS, PAUSE_TASKS * base.times().mean());
        if (step.hasSettled() && heldNanos < pause) {
            return this;
        }
        if (base.succeeded() == 0 && step.up()) {
            return new Holding(base.faded(pause), step.blocked(), 0, Reason.failing(size()));
        }
        // A step up must be wide enough to show through the noise. A wide step down would cost throughput.
        double visible = step.up() ? VISIBLE_ERRORS * Math.sqrt(base.times().dispersion() / (PAUSE_TASKS * size())) : 0;
        int other = step.from(size(), visible, tick);
        if (other == size()) {
            return new Holding(base.faded(pause), step.blocked(), 0, step.up() ? Reason.atMax(size()) : reason);
        }
        return Trying.begin(base.faded(2 * pause), other, step, reason);
    }
}
