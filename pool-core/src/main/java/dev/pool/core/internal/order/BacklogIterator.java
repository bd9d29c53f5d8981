package dev.pool.core.internal.order;

import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A weakly consistent pass over a backlog, whose removals say whether they won. */
public final class BacklogIterator {
    private final Iterator<Runnable> entries;
    private final Predicate<Runnable> remover;
    private @Nullable Runnable last;

    BacklogIterator(Iterator<Runnable> entries, Predicate<Runnable> remover) {
        this.entries = entries;
        this.remover = remover;
    }

    public boolean hasNext() {
        return entries.hasNext();
    }

    public Runnable next() {
        last = entries.next();
        return last;
    }

    /** The entry that {@link #next} last returned, unless {@link #tryRemove} has been called since. */
    public Runnable last() {
        if (last == null) {
            throw new IllegalStateException();
        }
        return last;
    }

    /** Removes the last entry. Returns false if another thread took it first. */
    public boolean tryRemove() {
        Runnable entry = last();
        last = null;
        return remover.test(entry);
    }
}
