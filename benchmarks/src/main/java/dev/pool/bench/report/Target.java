package dev.pool.bench.report;

import dev.pool.bench.measure.Figure;

/** What a row should reach. */
record Target(Kind kind, double limit) {
    /** The limit applies to our figure divided by the peer's, except where the kind says otherwise. */
    enum Kind {
        RATIO,
        /** To our own figure. */
        FIGURE,
        /** To our figure less the peer's. */
        EXCESS,
        NONE
    }

    static final Target NONE = new Target(Kind.NONE, 0);

    static Target times(double limit) {
        return new Target(Kind.RATIO, limit);
    }

    static Target atMost(double limit) {
        return new Target(Kind.FIGURE, limit);
    }

    static Target addsAtMost(double limit) {
        return new Target(Kind.EXCESS, limit);
    }

    boolean isMetBy(double result, Figure figure) {
        return figure.higherIsBetter() ? result >= limit : result <= limit;
    }
}
