package dev.pool.core;

import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A weakly consistent pass over a backlog, whose removals say whether they won. */
final class Walk {
    private final Iterator<Runnable> entries;
    private final Predicate<Runnable> remover;
    private @Nullable Runnable last;

    Walk(Iterator<Runnable> entries, Predicate<Runnable> remover) {
        this.entries = entries;
        this.remover = remover;
    }

    boolean hasNext() {
        return entries.hasNext();
    }

    Runnable next() {
        last = entries.next();
        return last;
    }

    /** The entry that {@link #next} last returned, unless {@link #tryRemove} has been called since. */
    Runnable last() {
        if (last == null) {
            throw new IllegalStateException();
        }
        return last;
    }

    /** Removes the last entry. Returns false if another thread took it first. */
    boolean tryRemove() {
        Runnable entry = last();
        last = null;
        return remover.test(entry);
    }
}
