package dev.pool.bench.contestant;

/** Hands tasks to a pool. */
public interface Sender {
    /** Sends one task. Pools that order by key or by priority derive either from {@code number}. */
    void send(int number, Runnable task);
}
