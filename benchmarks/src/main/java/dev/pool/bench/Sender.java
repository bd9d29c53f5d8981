package dev.pool.bench;

/** Hands tasks to a pool. */
interface Sender {
    /** Sends one task. Pools that order by key or by priority derive either from {@code number}. */
    void send(int number, Runnable task);
}
