package dev.pool.sample;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Work that only waits, many calls at a time. */
@Service
class ShippingService {
    private static final int FREE_FROM_CENTS = 5_000;

    /** Asks the carrier for a price. The pool's {@code run-timeout} ends a call that hangs. */
    @Async("shipping")
    CompletableFuture<Integer> quote(Order order) throws InterruptedException {
        Remote.call(200);
        return CompletableFuture.completedFuture(order.cents() >= FREE_FROM_CENTS ? 0 : 490);
    }
}
