package dev.pool.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The shop's routes. */
@RestController
class ShopController {
    private static final int LARGEST_BURST = 10_000;
    private static final int CUSTOMERS = 20;
    private static final int ORDERS_IN_A_ROW = 3;

    private final AtomicLong numbers = new AtomicLong();
    private final InvoiceService invoices;
    private final LedgerService ledger;
    private final ShippingService shipping;
    private final MailService mail;

    ShopController(InvoiceService invoices, LedgerService ledger, ShippingService shipping, MailService mail) {
        this.invoices = invoices;
        this.ledger = ledger;
        this.shipping = shipping;
        this.mail = mail;
    }

    /** What came of a burst: for each step, how many of its tasks were done, failed or rejected. */
    record Burst(int orders, long cents, Map<String, Map<String, Integer>> steps) {}

    /** Places {@code orders} orders at once, and answers when all their work has ended. */
    @PostMapping("/burst")
    ResponseEntity<?> burst(@RequestParam(defaultValue = "200") int orders) throws Exception {
        if (orders < 1 || orders > LARGEST_BURST) {
            String problem = "A burst has 1 to " + LARGEST_BURST + " orders, not " + orders + ".";
            return ResponseEntity.badRequest().body(ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, problem));
        }
        Tally tally = new Tally();
        long cents = 0;
        for (int placed = 0; placed < orders; placed++) {
            long number = numbers.incrementAndGet();
            Order order = new Order(
                    number, "customer-" + number / ORDERS_IN_A_ROW % CUSTOMERS, 500 + (int) (number * 731 % 9_000));
            cents += order.cents();
            tally.start("invoice", () -> invoices.seal(order));
            tally.start("ledger", () -> ledger.book(order));
            tally.start("shipping", () -> shipping.quote(order));
            tally.start("mail", () -> mail.sendReceipt(order));
        }
        return ResponseEntity.ok(new Burst(orders, cents, tally.await()));
    }

    @PostMapping("/password-reset")
    Map<String, String> resetPassword(@RequestParam String customer) throws InterruptedException, ExecutionException {
        return Map.of("mail", mail.sendPasswordReset(customer).get());
    }

    /** A full pool is overload and no bug, so the client is told to come back. */
    @ExceptionHandler(TaskRejectedException.class)
    ProblemDetail overloaded() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, "The shop is busy. Try again shortly.");
    }

    @GetMapping("/balances")
    Map<String, Long> balances() {
        return ledger.balances();
    }

    /** Counts how a burst's tasks end, as their caller sees it. */
    private static final class Tally {
        private record Started(String step, Future<?> future) {}

        private final List<Started> started = new ArrayList<>();
        private final Map<String, Map<String, Integer>> counts = new TreeMap<>();

        void start(String step, Callable<Future<?>> call) throws Exception {
            try {
                started.add(new Started(step, call.call()));
            } catch (TaskRejectedException full) {
                count(step, "rejected");
            }
        }

        Map<String, Map<String, Integer>> await() throws InterruptedException {
            for (Started task : started) {
                try {
                    task.future().get();
                    count(task.step(), "done");
                } catch (ExecutionException failure) {
                    count(task.step(), "failed");
                }
            }
            return counts;
        }

        private void count(String step, String ending) {
            counts.computeIfAbsent(step, name -> new TreeMap<>()).merge(ending, 1, Integer::sum);
        }
    }
}
