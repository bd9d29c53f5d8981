package dev.pool.sample;

import java.util.Map;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Gives the adaptive pool a backlog to size itself on. */
@RestController
class StockController {
    private static final int ITEMS = 20_000;

    private final StockService stock;

    StockController(StockService stock) {
        this.stock = stock;
    }

    @PostMapping("/stocktake")
    Map<String, Object> takeStock() throws InterruptedException {
        for (int item = 0; item < ITEMS; item++) {
            stock.count();
        }
        return Map.of("queued", ITEMS, "see", "/actuator/pools/stock");
    }
}
