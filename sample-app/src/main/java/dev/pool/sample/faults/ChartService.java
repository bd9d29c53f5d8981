package dev.pool.sample.faults;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

@Service
class ChartService {
    @Async("reports")
    public CompletableFuture<String> draw() {
        return CompletableFuture.completedFuture("a chart");
    }
}
