package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.Slots;
import java.util.Iterator;

/**
 * A scan of the slots, with the entries that have left them and still wait put back in their places. It asks for those
 * only after the scan has found their slots empty, so it misses none that moves meanwhile.
 */
final class GapFillingIterator implements Iterator<Runnable> {
    interface Gaps {
        /** The entries that were at the indices from {@code from} up to, and without, {@code to}. */
        Iterator<Runnable> between(long from, long to);
    }

    private final Slots<Runnable>.Scan scan;
    private final Gaps gaps;

    /** What goes before the scan's next element. */
    private Iterator<Runnable> gap;

    GapFillingIterator(Slots<Runnable>.Scan scan, Gaps gaps) {
        this.scan = scan;
        this.gaps = gaps;
        this.gap = gaps.between(0, scan.index());
    }

    @Override
    public boolean hasNext() {
        return gap.hasNext() || scan.hasNext();
    }

    @Override
    public Runnable next() {
        if (gap.hasNext()) {
            return gap.next();
        }
        long index = scan.index();
        Runnable queued = scan.next();
        gap = gaps.between(index + 1, scan.index());
        return queued;
    }
}
