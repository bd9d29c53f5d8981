package dev.pool.core.internal.queue;

import java.util.Collection;
import java.util.Objects;
import java.util.Queue;
import java.util.Spliterator;
import java.util.Spliterators;

/** The parts of {@code BlockingQueue} that {@code AbstractQueue} leaves out, for both of our queues. */
public final class Queues {
    private Queues() {}

    /** Moves no more than the queue held at the start, so that busy producers cannot keep it going for ever. */
    @SuppressWarnings("ReferenceEquality")
    public static <E> int drain(Queue<E> queue, Collection<? super E> sink, int most) {
        if (Objects.requireNonNull(sink) == queue) {
            throw new IllegalArgumentException("A queue cannot be drained into itself.");
        }
        int bound = Math.min(most, queue.size());
        for (int moved = 0; moved < bound; moved++) {
            E element = queue.poll();
            if (element == null) {
                return moved;
            }
            sink.add(element);
        }
        return Math.max(0, bound);
    }

    /** The default one trusts {@code size()}, and fails a stream when the queue changes under it. */
    public static <E> Spliterator<E> spliterator(Queue<E> queue) {
        return Spliterators.spliterator(queue, Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.CONCURRENT);
    }
}
