package dev.pool.core.internal.sizing;

/**
 * Cuts the size by as much as tasks have slowed, and waits for the surplus to finish. A service that has collapsed may
 * not answer for seconds, so this goes by the ages of the tasks still running, and cuts further as they grow. If the
 * service is only slower, the search that follows doubles its way back in a few tasks' time.
 *
 * @param base what the pool did before
 * @param usualNanos how long a task took then
 * @param size the size to drain to
 */
record Braking(Measurement base, double usualNanos, int size) implements Phase {
    /** The last task in so many is not waited for, since the longest can take many times as long as the rest. */
    private static final int STRAGGLER_RATIO = 6;

    @Override
    public Reason reason() {
        return Reason.slowed(size, base.size());
    }

    @Override
    public Phase next(Reading tick) {
        if (tick.running() <= Math.max(size, base.size() / STRAGGLER_RATIO) && tick.ended() > 0) {
            return Holding.afresh(size, reason());
        }
        // Once most have finished, those left are the longest, and their ages say nothing of the rest.
        return tick.running() < base.size() / 2 ? this : cut(tick);
    }

    Braking cut(Reading tick) {
        double slowdown = Math.max(1, tick.medianAgeNanos() / usualNanos);
        return new Braking(base, usualNanos, tick.clamp(Math.min(size, base.size() / slowdown)));
    }

    @Override
    public Phase rest(Reading tick) {
        return tick.running() <= size ? Holding.afresh(size, reason()) : this;
    }
}
