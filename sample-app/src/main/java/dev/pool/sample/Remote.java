package dev.pool.sample;

import java.util.concurrent.ThreadLocalRandom;

/** Stands in for the servers that a real shop would call, by taking their time. */
final class Remote {
    private Remote() {}

    /** Waits for between half and one and a half times {@code meanMillis}. */
    static void call(int meanMillis) throws InterruptedException {
        Thread.sleep(meanMillis / 2 + ThreadLocalRandom.current().nextLong(meanMillis + 1));
    }
}
