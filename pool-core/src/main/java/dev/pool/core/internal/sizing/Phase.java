package dev.pool.core.internal.sizing;

/**
 * Where the search for the best size stands. It moves only on ticks in which the pool was backed up, because only
 * those show what a size can do, and so it carries on from one burst to the next.
 *
 * <pre>
 *   Holding ◀──▶ Trying ──┐       Trying follows Trying while each new size proves better.
 *      ▲  │        │  ▲───┘
 *      │  ▼        │
 *     Braking ◀────┘              when tasks suddenly take far longer
 * </pre>
 */
sealed interface Phase permits Holding, Trying, Braking {
    /** The number of threads to run now. */
    int size();

    /** What is known of the size that has proved best. */
    Measurement base();

    Reason reason();

    Phase next(Reading tick);

    /** Takes a tick in which the pool kept up. */
    default Phase rest(Reading tick) {
        return this;
    }
}
