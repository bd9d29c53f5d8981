package dev.pool.core.internal.sizing;

import dev.pool.core.stats.ThreadTarget.Limit;

/**
 * Why the target is what it is. The sentence is made only when somebody asks.
 *
 * @param limit what holds the pool back
 * @param template the sentence, with places for the two sizes
 * @param size the size that it explains
 * @param other the size that it is compared with
 */
public record Reason(Limit limit, String template, int size, int other) {
    /** A difference in throughput that a reader would call none. */
    private static final double SAME = 0.05;

    static Reason starting(int size) {
        return new Reason(Limit.NONE, "Starting at {size}: no other size has been measured yet.", size, 0);
    }

    static Reason keepingUp(int size) {
        return new Reason(Limit.NONE, "Holding at {size}: no task is waiting for a thread.", size, 0);
    }

    static Reason moving(int from, int to) {
        String template = to > from
                ? "Growing to {size}: more threads have been finishing more tasks."
                : "Shrinking to {size}: fewer threads have been finishing about as many tasks.";
        return new Reason(Limit.NONE, template, to, from);
    }

    static Reason atMax(int size) {
        return new Reason(Limit.MAX_SIZE, "Holding at {size}: max-size allows no more.", size, 0);
    }

    static Reason slowed(int size, int from) {
        return new Reason(Limit.DEPENDENCY, "Backing off to {size}: tasks suddenly took far longer.", size, from);
    }

    static Reason stalled(int size) {
        return new Reason(Limit.STALL, "Adding one thread at a time: no task is finishing.", size, 0);
    }

    static Reason failing(int size) {
        return new Reason(Limit.FAILURES, "Holding at {size}: every task is failing.", size, 0);
    }

    static Reason refused(Measurement base, Measurement trial, Reading tick) {
        Limit limit = Limit.DEPENDENCY;
        String found;
        if (trial.size() < base.size()) {
            limit = base.size() == tick.max() ? Limit.MAX_SIZE : Limit.NONE;
            found = "with {other}, fewer tasks finished.";
        } else if (trial.failedShare() > base.failedShare() + SAME) {
            limit = Limit.FAILURES;
            found = "with {other} threads, more tasks failed.";
        } else if (tick.processorsFull()) {
            limit = Limit.PROCESSORS;
            found = "the processors are full.";
        } else if (trial.throughput() < base.throughput() * (1 - SAME)) {
            found = "{other} threads finished fewer tasks.";
        } else if (trial.throughput() < base.throughput() * (1 + SAME)) {
            found = "{other} threads finished no more.";
        } else {
            found = "{other} threads finished too little more.";
        }
        return new Reason(limit, "Holding at {size}: " + found, base.size(), trial.size());
    }

    /** Whether this says what keeps a pool of that size from growing. */
    boolean explains(int present) {
        return size == present && limit != Limit.NONE;
    }

    /** {@return the reason in a sentence} */
    public String sentence() {
        return template.replace("{size}", Integer.toString(size)).replace("{other}", Integer.toString(other));
    }
}
