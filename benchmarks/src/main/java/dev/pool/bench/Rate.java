package dev.pool.bench;

/** How much was done, and in how long. */
record Rate(long count, long nanos) {
    double perSecond() {
        return count * 1e9 / nanos;
    }
}
