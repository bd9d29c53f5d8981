package dev.pool.sample;

import java.util.concurrent.Semaphore;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Counts stock in a warehouse's database, whose connections are stood in for by a semaphore. */
@Service
class StockService {
    private final Semaphore connections = new Semaphore(24, true);

    @Async("stock")
    public void count() throws InterruptedException {
        connections.acquire();
        try {
            Remote.call(20);
        } finally {
            connections.release();
        }
    }
}
