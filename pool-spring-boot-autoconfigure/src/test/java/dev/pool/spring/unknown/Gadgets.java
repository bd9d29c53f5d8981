package dev.pool.spring.unknown;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Two pools of a library that diagnosis has never heard of. Each lets two borrowers in. */
public final class Gadgets {
    private final Queue<CompletableFuture<Void>> waiters = new ArrayDeque<>();
    private int free = 2;

    /** All waiters wait on this object. */
    public synchronized void takeInTurn() throws InterruptedException {
        while (free == 0) {
            wait();
        }
        free--;
    }

    /** Each waiter waits on a future of its own, as for the answer to a call. */
    public void takeByTicket() throws InterruptedException, ExecutionException {
        CompletableFuture<Void> ticket = new CompletableFuture<>();
        synchronized (this) {
            if (free > 0) {
                free--;
                return;
            }
            waiters.add(ticket);
        }
        ticket.get();
    }

    public synchronized void giveBack() {
        CompletableFuture<Void> next = waiters.poll();
        if (next != null) {
            next.complete(null);
        } else {
            free++;
            notify();
        }
    }
}
