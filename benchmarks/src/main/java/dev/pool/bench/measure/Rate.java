package dev.pool.bench.measure;

/** How much was done, and in how long. */
public record Rate(long count, long nanos) {
    public double perSecond() {
        return count * 1e9 / nanos;
    }
}
