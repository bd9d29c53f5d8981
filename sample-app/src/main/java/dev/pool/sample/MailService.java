package dev.pool.sample;

import dev.pool.spring.async.PoolTask;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Work that waits, some of it more urgent than the rest. */
@Service
class MailService {
    @Async("mail")
    CompletableFuture<String> sendReceipt(Order order) throws InterruptedException {
        return send(order.customer(), "Your order " + order.number());
    }

    /** Someone is waiting for this one: it goes first, and is worthless if it is late. */
    @Async("mail")
    @PoolTask(priority = 10, queueTimeout = "10s")
    CompletableFuture<String> sendPasswordReset(String customer) throws InterruptedException {
        return send(customer, "Reset your password");
    }

    private static CompletableFuture<String> send(String customer, String subject) throws InterruptedException {
        Remote.call(50);
        return CompletableFuture.completedFuture("Sent '" + subject + "' to " + customer);
    }
}
