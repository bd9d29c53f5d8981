package dev.pool.sample;

import dev.pool.spring.async.PoolTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Work that comes by the clock. On Boot's one thread, a slow carrier would hold up the totals. */
@Component
class Housekeeping {
    private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);

    private final LedgerService ledger;

    Housekeeping(LedgerService ledger) {
        this.ledger = ledger;
    }

    /** If the carrier hangs, the timeout ends this run and the next tries again. */
    @Scheduled(fixedRateString = "10s")
    @PoolTask(name = "carrier-rates", runTimeout = "5s")
    void refreshRates() throws InterruptedException {
        Remote.call(200);
    }

    @Scheduled(cron = "0 * * * * *")
    void logTakings() {
        long cents =
                ledger.balances().values().stream().mapToLong(Long::longValue).sum();
        log.info("The shop has taken {} cents.", cents);
    }
}
