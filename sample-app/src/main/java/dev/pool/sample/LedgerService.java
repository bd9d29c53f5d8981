package dev.pool.sample;

import dev.pool.spring.async.PoolTask;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Work that must keep its order. */
@Service
class LedgerService {
    private final Map<String, Long> balances = new ConcurrentHashMap<>();

    /** Reads, waits and writes with no lock. The key makes that safe: a customer's bookings run one at a time. */
    @Async("ledger")
    @PoolTask(key = "#order.customer")
    CompletableFuture<Long> book(Order order) throws InterruptedException {
        long balance = balances.getOrDefault(order.customer(), 0L) + order.cents();
        Remote.call(6);
        balances.put(order.customer(), balance);
        return CompletableFuture.completedFuture(balance);
    }

    Map<String, Long> balances() {
        return new TreeMap<>(balances);
    }
}
