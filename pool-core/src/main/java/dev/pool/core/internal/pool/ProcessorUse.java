package dev.pool.core.internal.pool;

import java.time.Duration;

/** Whether this process uses all its processors. All pools share one figure, which is renewed when it is asked for. */
final class ProcessorUse {
    /** The system may count processor time in steps of 10 ms. */
    private static final long WINDOW_NANOS = 200_000_000;

    private static final double FULL = 0.97;

    private record Sample(long nanoTime, long usedNanos, boolean full) {}

    /** Two threads may renew it at once, and either's result will do. */
    private static volatile Sample last = new Sample(System.nanoTime(), usedNanos(), false);

    private ProcessorUse() {}

    static boolean isFull() {
        Sample before = last;
        long now = System.nanoTime();
        if (now - before.nanoTime < WINDOW_NANOS) {
            return before.full;
        }
        long used = usedNanos();
        double capacity =
                (double) (now - before.nanoTime) * Runtime.getRuntime().availableProcessors();
        boolean full = used - before.usedNanos > FULL * capacity;
        last = new Sample(now, used, full);
        return full;
    }

    /** Zero where the system does not tell. The search then goes by throughput alone. */
    private static long usedNanos() {
        try {
            return ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElse(Duration.ZERO)
                    .toNanos();
        } catch (SecurityException | UnsupportedOperationException e) {
            return 0;
        }
    }
}
