package dev.pool.core.internal.pool;

import dev.pool.core.internal.engine.Peaks;

/** Tells one observer how busy a pool was between its looks, however briefly. Each observer makes its own. */
public final class PeakReader {
    private final Peaks.Reader reader;
    private Peaks.Peak latest;

    public PeakReader(BuiltPool pool) {
        reader = pool.engine().peaks.newReader();
        latest = reader.next();
    }

    /** Moves on to the time since the last call. Not thread-safe. */
    public void advance() {
        latest = reader.next();
    }

    /** The most tasks that ran at once. */
    public int active() {
        return latest.active();
    }

    /** The most that waited, or 0 if the queue is the program's own. */
    public int queued() {
        return latest.queued();
    }
}
