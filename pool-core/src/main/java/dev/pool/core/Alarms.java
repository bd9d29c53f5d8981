package dev.pool.core;

import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One kind of timeout of one pool. Nearly every alarm is cancelled soon after it is set, so neither step takes a lock.
 *
 * <pre>
 *   set ──▶ inbox ──a round files it──▶ heap ──due──▶ rings
 *             └────────cancel───────────┘
 * </pre>
 *
 * <p>A <em>round</em> runs on the timer's thread, which alone touches the heap. No alarm is missed: a setter adds to the
 * inbox and then sees to it that a round is booked in time, and a round drops its booking and then reads the inbox.
 */
final class Alarms {
    /** Once it is cancelled, neither the inbox nor the heap leads to its task. */
    static final class Alarm extends Resident implements Comparable<Alarm> {
        private final long due;
        private volatile @Nullable Task task;

        private Alarm(Task task, long due) {
            super(false);
            this.task = task;
            this.due = due;
        }

        void cancel() {
            if (!Slots.tryDiscard(this)) {
                task = null;
            }
        }

        @Override
        public int compareTo(Alarm other) {
            return Long.signum(due - other.due);
        }
    }

    private record Booking(long at) {}

    /** By then most alarms are gone, and the inbox has kept four bytes for each. */
    private static final long FILING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long PURGING_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Some seventy years, so that differences of times never overflow. */
    private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

    private final Consumer<Task> ring;
    private final Slots<Alarm> inbox = new Slots<>(Integer.MAX_VALUE, false);
    private final AtomicReference<@Nullable Booking> booked = new AtomicReference<>();

    private PriorityQueue<Alarm> heap = new PriorityQueue<>();
    private int sizeWhenPurged;
    private long purgedAt = System.nanoTime();

    /** {@code ring} runs on the timer's thread, and may come just after a cancellation. */
    Alarms(Consumer<Task> ring) {
        this.ring = ring;
    }

    /** The alarm is filed well before it is due, so that a burst of them then has only to ring. */
    Alarm set(Task task, long since, long nanos) {
        Alarm alarm = new Alarm(task, since + Math.min(nanos, LONGEST_NANOS));
        inbox.offer(alarm, 0);
        if (!bookBy(since + Math.min(nanos / 2, FILING_NANOS))) {
            Alerts alerts = task.pool.ledger.alerts;
            alerts.noThread.raise(
                    () -> alerts.subject + " could not start the timer's thread, so timeouts may be late.", null);
        }
        return alarm;
    }

    /** Replaces a later booking. Returns false if no timer can start, in which case the next caller tries again. */
    private boolean bookBy(long time) {
        for (Booking current = booked.get(); current == null || current.at - time > 0; current = booked.get()) {
            Booking booking = new Booking(time);
            if (booked.compareAndSet(current, booking)) {
                return trySchedule(booking);
            }
        }
        return true;
    }

    private boolean trySchedule(Booking booking) {
        boolean scheduled = false;
        try {
            scheduled = Timers.tryScheduleBrief(() -> round(booking), booking.at - System.nanoTime());
            return scheduled;
        } finally {
            if (!scheduled) {
                booked.compareAndSet(booking, null);
            }
        }
    }

    /** A round whose booking was replaced does no harm, and leaves the present one alone. */
    private void round(Booking booking) {
        booked.compareAndSet(booking, null);
        try {
            file();
            ringAllDue();
            purge();
        } finally {
            Alarm next = heap.peek();
            if (next != null) {
                long now = System.nanoTime();
                bookBy(now + Math.min(next.due - now, PURGING_NANOS));
            }
        }
    }

    /** Takes no more than the inbox holds now. Whoever sets a later alarm books another round. */
    private void file() {
        for (int left = inbox.size(); left > 0; left--) {
            Alarm alarm = inbox.poll(null);
            if (alarm == null) {
                return;
            }
            alarm.forgetSlot();
            heap.add(alarm);
        }
    }

    private void ringAllDue() {
        long now = System.nanoTime();
        while (!heap.isEmpty() && heap.element().due - now <= 0) {
            Task task = heap.remove().task;
            if (task != null) {
                ring.accept(task);
            }
        }
    }

    /** Drops cancelled alarms when the heap has doubled, and once a second so that the timer can end with the last. */
    private void purge() {
        long now = System.nanoTime();
        if (heap.size() / 2 > sizeWhenPurged || now - purgedAt >= PURGING_NANOS) {
            heap.removeIf(alarm -> alarm.task == null);
            heap = new PriorityQueue<>(heap);
            sizeWhenPurged = heap.size();
            purgedAt = now;
        }
    }
}
