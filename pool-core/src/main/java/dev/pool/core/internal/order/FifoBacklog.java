package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Slots;
import dev.pool.core.internal.queue.Waiters;
import org.jspecify.annotations.Nullable;

/** Arrival order, in which an entry whose key is busy steps aside until that is free. */
public final class FifoBacklog implements Backlog {
    private final Slots<Runnable> slots;
    private final Waiters consumers = Waiters.consumers(() -> !isEmpty(), Parker::ofCurrentThread);
    private final KeyOrder keys;

    public FifoBacklog(int capacity) {
        this.slots = new Slots<>(capacity, true);
        this.keys = new KeyOrder(slots, consumers);
    }

    @Override
    public boolean takesBareEntries() {
        return true;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        if (!slots.offer(entry, entry instanceof Entry ? 0 : now)) {
            return false;
        }
        consumers.signal();
        return true;
    }

    @Override
    public void append(Entry entry) {
        slots.force(entry);
    }

    @Override
    public void signal() {
        consumers.signal();
    }

    @Override
    public @Nullable Runnable poll(PollContext context) {
        return counted(take(context), context);
    }

    private @Nullable Runnable take(PollContext context) {
        while (true) {
            if (!keys.hasReady()) {
                Runnable head = slots.poll(context);
                if (Entry.keyed(head) == null) {
                    return head;
                }
            }
            Entry free = keys.poll(context);
            if (free != null) {
                return free;
            }
        }
    }

    private static @Nullable Runnable counted(@Nullable Runnable entry, PollContext context) {
        if (entry != null) {
            context.streak++;
        }
        return entry;
    }

    @Override
    public @Nullable Runnable await(PollContext context, long nanos) throws InterruptedException {
        return context.await(consumers, () -> take(context), nanos);
    }

    @Override
    public boolean remove(Runnable queued) {
        if (queued instanceof Entry entry) {
            return entry.hasKey() ? keys.remove(entry) : slots.remove(entry);
        }
        for (Slots<Runnable>.Scan scan = slots.iterator(); scan.hasNext(); ) {
            if (scan.next() == queued && scan.tryRemove()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean isEmpty() {
        return slots.peek(null) == null && !keys.hasReady();
    }

    @Override
    public int size() {
        return slots.size();
    }

    @Override
    public int remainingCapacity() {
        return slots.remainingCapacity();
    }

    @Override
    public boolean hasRoom() {
        return slots.hasRoom();
    }

    @Override
    public void resize(int capacity) {
        slots.setCapacity(capacity);
    }

    @Override
    public long oldestQueuedAt() {
        PollContext context = new PollContext();
        Runnable head = slots.peek(context);
        Entry held = keys.oldestHeld();
        return (held != null ? held : head) instanceof Entry entry ? entry.submittedAt : context.queuedAt;
    }

    @Override
    public BacklogIterator iterator() {
        Slots<Runnable>.Scan queued = slots.iterator();
        return new BacklogIterator(
                keys.withHeld(queued), entry -> entry instanceof Entry ? remove(entry) : queued.tryRemove());
    }

    @Override
    public boolean tryAcquireKey(Entry entry) {
        return keys.tryAcquire(entry);
    }

    @Override
    public void releaseKey(Entry entry) {
        keys.release(entry);
    }

    @Override
    public @Nullable Runnable releaseKeyAndPoll(Entry entry, PollContext context) {
        return counted(keys.releaseAndPoll(entry, context), context);
    }
}
