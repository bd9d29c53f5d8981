package dev.pool.bench.contestant;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** A contestant's running pool, and the way that tasks are sent to it. */
public record OpenPool(ExecutorService executor, Sender sender) implements AutoCloseable {
    static OpenPool of(ExecutorService executor) {
        return new OpenPool(executor, (number, task) -> executor.execute(task));
    }

    /** Waits for the threads to end, so that they take nothing from the next measurement. */
    @Override
    public void close() throws InterruptedException {
        executor.shutdown();
        if (!executor.awaitTermination(30, TimeUnit.SECONDS)) {
            throw new IllegalStateException("The pool did not terminate: " + executor);
        }
    }
}
