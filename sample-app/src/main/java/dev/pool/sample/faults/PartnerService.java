package dev.pool.sample.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Exchanges data with a partner, whose server is stood in for by waits. */
@Service
class PartnerService {
    @Async("exports")
    public CompletableFuture<Void> exportOrder() throws InterruptedException {
        return answerAfter(140);
    }

    @Async("exports")
    public CompletableFuture<Void> exportStock() throws InterruptedException {
        return answerAfter(20);
    }

    /** The partner never answers, and the call has no timeout. */
    @Async("exports")
    public CompletableFuture<Void> exportCatalogue() throws InterruptedException {
        new CountDownLatch(1).await();
        return CompletableFuture.completedFuture(null);
    }

    @Async("imports")
    public CompletableFuture<Void> importPrice() throws InterruptedException {
        return answerAfter(100);
    }

    private static CompletableFuture<Void> answerAfter(int millis) throws InterruptedException {
        Thread.sleep(millis);
        return CompletableFuture.completedFuture(null);
    }
}
