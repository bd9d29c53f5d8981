package dev.pool.core.internal.sizing;

/**
 * Notices that tasks have suddenly become far slower, without waiting for the slow ones to end. It takes two signs,
 * because tasks of very uneven length often give one of them: few tasks end, and the running ones are old.
 *
 * @param usualNanos how long a task took when the shortfall was last nil, or 0 if that is not known
 * @param shortfall how many tasks fewer have ended than a third of the usual number
 */
record Slump(double usualNanos, double shortfall) {
    static final Slump NONE = new Slump(0, 0);

    private static final double SHARE = 1 / 3.0;

    /** No shorter slump is acted on, since the machine itself can stop for as long. */
    private static final double HICCUP_NANOS = 100e6;

    /** A shortfall of so many tasks can be chance. */
    private static final double CHANCE = 12;

    Slump next(Phase phase, Reading tick) {
        if (phase instanceof Braking) {
            return NONE;
        }
        Measurement base = phase.base();
        double usual = shortfall == 0 && base.ended() >= Math.max(CHANCE, base.size()) ? base.taskNanos() : usualNanos;
        if (usual == 0) {
            return NONE;
        }
        double expected = Math.min(phase.size(), base.size()) * tick.nanos() / usual;
        return new Slump(usual, Math.max(0, shortfall + SHARE * expected - tick.ended()));
    }

    boolean isDeep(int baseSize, Reading tick) {
        double rounds = Math.max(1.5, HICCUP_NANOS / usualNanos);
        // Above the base size a slump may be a trial's own doing, which the trial will find.
        double slowdown = tick.running() > baseSize ? 12 : 2;
        return shortfall > SHARE * rounds * baseSize + CHANCE && tick.medianAgeNanos() > slowdown * usualNanos;
    }
}
