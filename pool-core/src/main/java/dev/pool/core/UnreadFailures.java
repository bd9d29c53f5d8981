package dev.pool.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Holds each failed future for a moment, and reports it if by then nobody has looked at its failure. */
final class UnreadFailures {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST_HELD = 64;

    private record Suspect(TaskFuture<?> future, Runnable report, long since) {}

    private final ReentrantLock lock = new ReentrantLock();

    /** Guarded by the lock, oldest first, as is {@link #checkPending}. */
    private final List<Suspect> suspects = new ArrayList<>();

    private boolean checkPending;

    /** When too many are held, the newest goes unchecked: a storm is reported through its first failures. */
    void watch(TaskFuture<?> future, Runnable report) {
        lock.lock();
        try {
            if (suspects.size() == MOST_HELD) {
                suspects.removeIf(suspect -> suspect.future().wasRead());
            }
            if (suspects.size() < MOST_HELD) {
                suspects.add(new Suspect(future, report, System.nanoTime()));
            }
            scheduleCheck();
        } finally {
            lock.unlock();
        }
    }

    private void scheduleCheck() {
        if (!checkPending && !suspects.isEmpty()) {
            long delay = GRACE_NANOS - (System.nanoTime() - suspects.get(0).since());
            checkPending = Timers.trySchedule(() -> check(GRACE_NANOS), delay);
        }
    }

    /** Reports the unread among those held for {@code nanos} or longer. */
    void check(long nanos) {
        List<Suspect> due = new ArrayList<>();
        lock.lock();
        try {
            long now = System.nanoTime();
            while (!suspects.isEmpty() && now - suspects.get(0).since() >= nanos) {
                due.add(suspects.remove(0));
            }
            checkPending = false;
            scheduleCheck();
        } finally {
            lock.unlock();
        }
        due.stream()
                .filter(suspect -> !suspect.future().wasRead())
                .map(Suspect::report)
                .forEach(Runnable::run);
    }
}
