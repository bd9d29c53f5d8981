package dev.pool.core.diagnosis;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with one executor. The texts are single lines, with users' names quoted.
 *
 * @param kind what is wrong
 * @param message the evidence
 * @param fix what to change
 * @param lasting whether this is a deadlock that has lasted and that no timeout will end; false for every other kind,
 *     and where a watched executor takes part
 * @param stacks where the threads at fault are, largest group first; empty if the finding is not about threads
 * @param bottleneck what most of the threads wait for, and at which line of the application; null if none was sampled
 */
public record Finding(
        Kind kind,
        String message,
        String fix,
        boolean lasting,
        List<StackGroup> stacks,
        @Nullable String bottleneck) {
    /** What can be wrong, gravest first. A pool has at most one finding of each kind. */
    public enum Kind {
        /** Every worker waits for a task that is queued in this pool, directly or through other pools. */
        SELF_DEADLOCK,
        /** A task has run for longer than {@code stuck-after}. */
        STUCK_TASK,
        /** A scheduled job has been due for 5 s and has not started. */
        LATE_JOB,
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

    Finding(Kind kind, String message, String fix, boolean lasting, List<StackGroup> stacks) {
        this(kind, message, fix, lasting, stacks, null);
    }

    Finding with(Optional<Bottleneck> found) {
        return new Finding(
                kind,
                message,
                fix,
                lasting,
                stacks,
                found.map(Bottleneck::sentence).orElse(null));
    }
}
