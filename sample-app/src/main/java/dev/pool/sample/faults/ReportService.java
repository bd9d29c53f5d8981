package dev.pool.sample.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Has the classic bug: it waits for a task on its own pool, which works until two reports are built at once. */
@Service
class ReportService {
    private final ChartService charts;

    ReportService(ChartService charts) {
        this.charts = charts;
    }

    @Async("reports")
    public CompletableFuture<String> build() throws InterruptedException, ExecutionException {
        Thread.sleep(200); // Reads the figures.
        return CompletableFuture.completedFuture(
                "A report with " + charts.draw().get());
    }
}
