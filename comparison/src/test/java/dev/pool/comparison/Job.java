package dev.pool.comparison;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/** A task that works until it is released or its time is up, and tells how it ended. */
final class Job implements Runnable {
    static final String FINISHED = "finished";
    static final String INTERRUPTED = "interrupted";

    private final Duration length;
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private final CompletableFuture<String> ending = new CompletableFuture<>();

    private Job(Duration length) {
        this.length = length;
    }

    /** Starts one that outlasts any test, unless it is released. */
    static Job on(Executor executor) {
        return on(executor, Duration.ofMinutes(2));
    }

    static Job on(Executor executor, Duration length) {
        Job job = new Job(length);
        executor.execute(job);
        job.started.orTimeout(20, SECONDS).join();
        return job;
    }

    @Override
    public void run() {
        started.complete(null);
        try {
            boolean unused = released.await(length.toMillis(), MILLISECONDS);
            ending.complete(Thread.interrupted() ? INTERRUPTED : FINISHED);
        } catch (InterruptedException e) {
            ending.complete(INTERRUPTED);
        }
    }

    /** Lets it finish, unless it has ended, and says how it did. */
    String release() {
        released.countDown();
        return ending();
    }

    String ending() {
        return ending.orTimeout(20, SECONDS).join();
    }
}
