package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Slots;
import dev.pool.core.internal.queue.Waiters;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** A program's own {@code TaskQueue}, whose workers skip its checks and tell it when they have caught up. */
public final class TaskQueueBacklog extends ForeignBacklog {
    private final Slots<Runnable> slots;
    private final Waiters consumers;
    private final Waiters producers;

    /** The last three are the parts of {@code queue}. */
    public TaskQueueBacklog(
            BlockingQueue<Runnable> queue, Slots<Runnable> slots, Waiters consumers, Waiters producers) {
        super(queue, true);
        this.slots = slots;
        this.consumers = consumers;
        this.producers = producers;
    }

    @Override
    public @Nullable Runnable poll(PollContext context) {
        Runnable entry = slots.poll(null);
        if (entry != null) {
            context.streak++;
            producers.signal();
        }
        return entry;
    }

    @Override
    public @Nullable Runnable await(PollContext context, long nanos) throws InterruptedException {
        return context.await(consumers, this::poll, nanos);
    }
}
