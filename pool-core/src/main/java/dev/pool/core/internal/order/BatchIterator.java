package dev.pool.core.internal.order;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a locked structure, copied out in batches that double. A short look holds the lock briefly, and a whole
 * pass takes it only a logarithmic number of times.
 */
final class BatchIterator<N> implements Iterator<Runnable> {
    interface Source<N> {
        /** Adds the nodes that follow {@code after}, which may have left meanwhile, until there are {@code most}. */
        void copy(@Nullable N after, int most, Queue<N> batch);
    }

    private final Source<N> source;
    private final Function<N, Entry> entryOf;
    private final Queue<N> batch = new ArrayDeque<>(1);
    private @Nullable N last;

    /** Zero once the source has run out. */
    private int size = 1;

    BatchIterator(Source<N> source, Function<N, Entry> entryOf) {
        this.source = source;
        this.entryOf = entryOf;
    }

    @Override
    public boolean hasNext() {
        if (batch.isEmpty() && size > 0) {
            source.copy(last, size, batch);
            size = batch.size() < size ? 0 : size * 2;
        }
        return !batch.isEmpty();
    }

    @Override
    public Runnable next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        last = batch.remove();
        return entryOf.apply(last);
    }
}
