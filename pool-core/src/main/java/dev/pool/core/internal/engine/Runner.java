package dev.pool.core.internal.engine;

/** What the engine leaves to the kind of pool: one from a constructor acts as the JDK's, and a built one keeps records. */
public interface Runner {
    /** Makes what a new worker will write for each entry. */
    default WorkerState newState(Worker worker) {
        return new WorkerState();
    }

    /** Runs one entry on its worker's thread. What this throws ends the worker, which is then replaced. */
    void run(Worker worker, Runnable entry);

    /**
     * Offers what is ending the calling worker for the pool's own log, while the worker still counts: afterwards the pool
     * may terminate, and the JVM exit, before the line is written. If refused, it is thrown on as usual.
     */
    default boolean tryLogUncaught(Throwable failure) {
        return false;
    }

    /** Called once the worker has run its last entry, before it leaves the set. Repeated if it runs out of memory. */
    default void workerEnded(Worker worker) {}

    /** Whether a worker that takes an entry starts another for the rest. The JDK's pool grows on submission alone. */
    boolean growsOnDequeue();

    /** Whether the pool outlives a thread that cannot start. If not, the failure goes to the caller as it is. */
    boolean survivesStartFailure();

    /** Called, if so, with each such failure. Must not throw. */
    default void startFailed(Throwable cause) {}

    void terminated();
}
