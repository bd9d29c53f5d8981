package dev.pool.core.internal.sizing;

/**
 * The next change to try. It widens while changes pay, and turns round and narrows when one does not.
 *
 * @param width the logarithm of the ratio between the two sizes
 * @param up whether the new size is the larger
 * @param streak how many changes in a row were kept, or, if negative, how many of the narrowest were not
 */
record Step(double width, boolean up, int streak) {
    private static final double WIDEST = Math.log(2);

    /** Narrow enough to come to rest within an eighth of the best size. */
    private static final double NARROWEST = WIDEST / 4;

    static final Step DOUBLE = new Step(WIDEST, true, 2);

    /** The size to try, which is {@code size} itself only at a limit. */
    int from(int size, double leastWidth, Reading tick) {
        double taken = Math.min(WIDEST, Math.max(width, leastWidth));
        double change = Math.max(1, size * Math.abs(Math.expm1(up ? taken : -taken)));
        return tick.clamp(up ? size + change : size - change);
    }

    Step kept() {
        return new Step(streak > 0 ? Math.min(WIDEST, width * 2) : width, up, Math.max(0, streak) + 1);
    }

    Step widest() {
        return new Step(WIDEST, up, streak);
    }

    Step refused() {
        return width > NARROWEST
                ? new Step(width / 2, !up, 0)
                : new Step(NARROWEST, !up, Math.max(-2, Math.min(0, streak) - 1));
    }

    /** For a size that has reached a limit by steps that paid: there is nothing left to narrow down. */
    Step blocked() {
        return new Step(NARROWEST, !up, streak > 0 ? -1 : -2);
    }

    boolean hasMomentum() {
        return streak > 1;
    }

    /** Whether the nearest sizes on both sides were no better. */
    boolean hasSettled() {
        return streak <= -2;
    }
}
