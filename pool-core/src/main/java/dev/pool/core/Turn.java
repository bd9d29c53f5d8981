package dev.pool.core;

import dev.pool.core.internal.support.Chain;
import org.jspecify.annotations.Nullable;

/** A task's place in the line of its key. The queue's lock guards it. */
final class Turn extends Chain.Link<Turn> {
    final Task task;
    final Lines.Line line;

    /** Null for the first of its line; any other is held. */
    @Nullable
    Turn ahead;

    @Nullable
    Turn behind;

    /** Whether it has lost its place in the queue and still waits, and so is in the chain of those. */
    boolean displaced;

    /** Its number in that chain. */
    long number;

    /** For how long the tasks just ahead of it have kept their worker. */
    int spentNanos;

    Turn(Task task, Lines.Line line) {
        this.task = task;
        this.line = line;
    }
}
