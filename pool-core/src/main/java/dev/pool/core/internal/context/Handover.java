package dev.pool.core.internal.context;

import dev.pool.core.TaskOptions;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes a task's options past code that knows only {@code Executor}, such as a proxy or a delegating wrapper: the next
 * task without options that this thread gives to a pool gets them.
 *
 * <p>Only the submitter writes the fields. The task may read {@link #isTaken}, which is set before it is queued.
 */
public final class Handover {
    private static final ThreadLocal<@Nullable Handover> CURRENT = new ThreadLocal<>();

    /** Spares other applications the thread-local. Plain, since only a thread that has set it needs to see it set. */
    private static boolean everOpened;

    public final TaskOptions options;

    private final @Nullable String pool;
    private final @Nullable Handover outer;
    private boolean taken;
    private boolean withdrawn;
    private @Nullable CompletableFuture<?> future;

    private Handover(TaskOptions options, @Nullable String pool, @Nullable Handover outer) {
        this.options = options;
        this.pool = pool;
        this.outer = outer;
    }

    /** Offers the options to the pool of that name, or to any, until this thread calls {@link #close}. */
    public static Handover open(TaskOptions options, @Nullable String pool) {
        if (!everOpened) {
            everOpened = true;
        }
        Handover handover = new Handover(options, pool, CURRENT.get());
        CURRENT.set(handover);
        return handover;
    }

    public void close() {
        CURRENT.set(outer);
    }

    private static @Nullable Handover current() {
        return everOpened ? CURRENT.get() : null;
    }

    public static boolean isOpen() {
        return current() != null;
    }

    /** For a task as it starts: if it runs on its submitter, what it submits in turn must not get its options. */
    public static void withdraw() {
        Handover open = current();
        if (open != null) {
            open.withdrawn = true;
        }
    }

    /** What this thread has on offer for the pool of that name, or null. */
    public static @Nullable Handover offeredTo(String pool) {
        Handover open = current();
        if (open == null || open.taken || open.withdrawn) {
            return null;
        }
        return open.pool == null || open.pool.equals(pool) ? open : null;
    }

    /** Takes the options for a submission. If that is refused, they are left for a wrapper's next attempt. */
    public void submit(@Nullable CompletableFuture<?> ofTask, Runnable submission) {
        taken = true;
        try {
            submission.run();
        } catch (Throwable refused) {
            taken = false;
            throw refused;
        }
        future = ofTask;
    }

    public boolean isTaken() {
        return taken;
    }

    /** The pool's future for the task. It makes one wherever it might drop the task. */
    public @Nullable CompletableFuture<?> future() {
        return future;
    }
}
