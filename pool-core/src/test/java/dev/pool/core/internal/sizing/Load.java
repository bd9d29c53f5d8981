package dev.pool.core.internal.sizing;

import java.util.SplittableRandom;

/**
 * What a simulated task does: it waits, and then holds one of some servers, for which tasks queue in order.
 *
 * @param kind what it stands for
 * @param nanos a task's mean time when it runs alone
 * @param heldShare how much of that it holds a server
 * @param servers how many there are; for a service that collapses, the number of calls at which it does most
 * @param sigma the standard deviation of the logarithm of a task's time
 */
record Load(Kind kind, double nanos, double heldShare, int servers, double sigma) {
    enum Kind {
        COMPUTES,
        REMOTE,
        MIX,
        LOCK,
        PERMITS,
        COLLAPSES
    }

    /** Even, uneven, about exponential, and a tail in which one task in a hundred takes 25 times the median. */
    private static final double[] SIGMAS = {0.02, 0.3, 0.8, 1.4};

    static double randomNanos(SplittableRandom random) {
        return logUniform(random, 100e3, 2e9);
    }

    static double logUniform(SplittableRandom random, double from, double to) {
        return from * Math.pow(to / from, random.nextDouble());
    }

    static Load random(Kind kind, double nanos, SplittableRandom random) {
        double sigma = SIGMAS[random.nextInt(SIGMAS.length)];
        int processors = 2 << random.nextInt(4);
        int some = (int) logUniform(random, 4, 64);
        return switch (kind) {
            case COMPUTES -> new Load(kind, nanos, 1, processors, sigma);
            case REMOTE -> new Load(kind, nanos, 0, 0, sigma);
            case MIX -> new Load(kind, nanos, logUniform(random, 0.1, 0.5), processors, sigma);
            case LOCK -> new Load(kind, nanos, 0.5, 1, sigma);
            case PERMITS -> new Load(kind, nanos, 1, some, sigma);
            case COLLAPSES -> new Load(kind, nanos, 0, some, sigma);
        };
    }

    boolean usesProcessors() {
        return kind == Kind.COMPUTES || kind == Kind.MIX;
    }

    /** How long a call waits that begins as one of {@code calls}. A collapse makes 20 ms into 4 s at worst. */
    double waitNanos(int calls) {
        double crowd = kind == Kind.COLLAPSES ? (double) calls / servers : 0;
        return nanos * (1 - heldShare) * Math.min(200, 1 + crowd * crowd);
    }

    /** Tasks in a nanosecond, which no fixed size up to {@code max} can beat. */
    double capacity(int max) {
        if (kind == Kind.COLLAPSES) {
            return servers / waitNanos(servers);
        }
        return Math.min(max, heldShare == 0 ? max : servers / heldShare) / nanos;
    }

    /** The times allowed are for tasks of up to 20 ms, and grow in proportion for longer ones. */
    double second() {
        return 1e9 * Math.max(1, nanos / 20e6);
    }
}
