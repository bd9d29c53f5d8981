package dev.pool.core.internal.engine;

import dev.pool.core.internal.timer.Alarm;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How many workers an adaptive pool may have: the number chosen for it, and one more for each that does not count.
 *
 * <ul>
 *   <li>A worker that waits for a task of its own pool is made up for at once, as that task may have no other thread
 *       to run on. The place lapses only at the next {@link #set}, so that each wait does not cost a new thread.
 *   <li>An excused worker is made up for until its entry ends, and gives the place back before it takes another. When
 *       many stuck tasks return together, their workers therefore retire and do not all start new ones.
 * </ul>
 *
 * <p>Whoever changes a part of the sum then puts the sum in force, and repeats that until it reads the same again. So
 * the last one leaves the engine with the right number, and no lock is held while threads start.
 */
public final class WorkerTarget {
    /** Long enough for a burst to arrive, and to show whether it backs the pool up. */
    private static final long WAKE_NANOS = 1_000_000;

    private final Engine engine;
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger mostWaiting = new AtomicInteger();
    private final Set<Worker> excused = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Alarm> onWork = new AtomicReference<>();

    /** Zero unless the pool is adaptive. Calls of {@link #set} do not overlap. */
    private volatile int chosen;

    WorkerTarget(Engine engine) {
        this.engine = engine;
    }

    /** Chooses the number of workers that count. Zero leaves the pool to its settings. */
    public void set(int threads) {
        excused.removeIf(worker -> threads == 0 || !worker.isActive());
        chosen = threads;
        mostWaiting.set(0);
        apply();
    }

    private void apply() {
        try {
            for (int sum = sum(); sum != engine.limits.target(); sum = sum()) {
                engine.limitTo(sum);
            }
        } catch (OutOfMemoryError e) {
            // The next set makes up for it.
        }
    }

    private int sum() {
        int threads = chosen;
        return threads == 0 ? 0 : threads + excused.size() + mostWaiting();
    }

    /** Counts first and reads the peak second. {@link #set} clears the peak and then reads the count. */
    public void beginNestedWait() {
        int now = waiting.incrementAndGet();
        if (chosen != 0 && now > mostWaiting.getAndAccumulate(now, Math::max)) {
            apply();
        }
    }

    public void endNestedWait() {
        waiting.decrementAndGet();
    }

    /** The most workers that have been in a nested wait at once since the last {@link #set}. */
    public int mostWaiting() {
        return Math.max(waiting.get(), mostWaiting.get());
    }

    /** Takes effect at the next {@link #set}. */
    public void excuse(Worker worker) {
        if (excused.add(worker)) {
            worker.excused = true;
        }
    }

    public boolean isExcused(Worker worker) {
        return worker.excused && excused.contains(worker);
    }

    /** Called by an excused worker whose entry has ended. */
    void countAgain(Worker worker) {
        worker.excused = false;
        excused.remove(worker);
        apply();
        signalWork();
    }

    /** Sets the alarm, once, when a worker next turns active. The caller must then look for one that already is. */
    public void ringOnWork(Alarm alarm) {
        onWork.set(alarm);
    }

    /** Call after a worker can be seen to be active. */
    void signalWork() {
        Alarm alarm = onWork.get() == null ? null : onWork.getAndSet(null);
        if (alarm != null) {
            alarm.set(System.nanoTime() + WAKE_NANOS);
        }
    }
}
