package dev.pool.core.diagnosis;

import java.util.List;

/**
 * One thing that is wrong with one pool. The texts are single lines, with users' names quoted.
 *
 * @param kind what is wrong
 * @param message the evidence
 * @param fix what to change
 * @param lasting whether this is a deadlock that has lasted and that no timeout will end; false for every other kind
 * @param stacks where the threads at fault are, largest group first; empty if the finding is not about threads
 */
public record Finding(Kind kind, String message, String fix, boolean lasting, List<StackGroup> stacks) {
    /** What can be wrong, gravest first. A pool has at most one finding of each kind. */
    public enum Kind {
        /** Every worker waits for a task that is queued in this pool, directly or through other pools. */
        SELF_DEADLOCK,
        /** A task has run for longer than {@code stuck-after}. */
        STUCK_TASK,
        /** Work keeps arriving faster than it finishes. */
        SATURATED,
        /** Tasks wait long while the pool stays under {@code max-size}, because the queue never fills. */
        MAX_UNREACHABLE,
        /** Tasks were recently rejected, discarded or expired. */
        LOSING_TASKS
    }

    Finding(Kind kind, String message, String fix) {
        this(kind, message, fix, false, List.of());
    }
}
