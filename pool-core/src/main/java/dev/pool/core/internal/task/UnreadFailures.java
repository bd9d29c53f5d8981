package dev.pool.core.internal.task;

import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.HandOffAlarm;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Holds each failed future for a moment, and reports it if by then nobody has looked at its failure. */
final class UnreadFailures {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST_HELD = 64;

    private record Unread(TaskFuture<?> future, Runnable report, long since) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final Alarm oldestIsDue;

    /** Guarded by the lock, oldest first. */
    private final Queue<Unread> held = new ArrayDeque<>(0);

    UnreadFailures(Executor background) {
        this.oldestIsDue = new HandOffAlarm(background, () -> report(GRACE_NANOS));
    }

    /** When too many are held, the newest goes unchecked: a storm is reported through its first failures. */
    void watch(TaskFuture<?> future, Runnable report) {
        lock.lock();
        try {
            if (held.size() == MOST_HELD) {
                held.removeIf(unread -> unread.future().isRead());
            }
            if (held.size() < MOST_HELD) {
                held.add(new Unread(future, report, System.nanoTime()));
                setAlarm();
            }
        } finally {
            lock.unlock();
        }
    }

    private void setAlarm() {
        if (held.isEmpty()) {
            oldestIsDue.cancel();
        } else {
            oldestIsDue.set(held.element().since() + GRACE_NANOS);
        }
    }

    /** Reports the unread among those held for {@code nanos} or longer. */
    void report(long nanos) {
        List<Unread> due = new ArrayList<>();
        lock.lock();
        try {
            long now = System.nanoTime();
            while (!held.isEmpty() && now - held.element().since() >= nanos) {
                due.add(held.remove());
            }
            setAlarm();
        } finally {
            lock.unlock();
        }
        due.stream()
                .filter(unread -> !unread.future().isRead())
                .forEach(unread -> unread.report().run());
    }
}
