package dev.pool.sample.faults;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** POST starts a fault, and DELETE ends one or all. Each is named for what it provokes. */
@RestController
@RequestMapping("/faults")
class FaultController {
    private record Fault(String pool, String story, Supplier<Drill> start) {}

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Fault> faults = new TreeMap<>();

    /** Guarded by {@code this}. */
    private final Map<String, Drill> running = new HashMap<>();

    FaultController(ReportService reports, PartnerService partner, Packers packers) {
        add(
                "self-deadlock",
                "reports",
                "Six reports each wait for a chart on their own two threads.",
                () -> new Drill().call(6, reports::build));
        add(
                "stuck-task",
                "exports",
                "An export waits for a partner that never answers.",
                () -> new Drill().call(1, partner::exportCatalogue));
        add(
                "saturated",
                "exports",
                "25 exports a second arrive, and two threads finish about 17.",
                () -> new Drill()
                        .callSteadily(20, partner::exportOrder, timer)
                        .callSteadily(5, partner::exportStock, timer));
        add(
                "max-unreachable",
                "imports",
                "600 imports wait for one thread, in a queue that holds 1000.",
                () -> new Drill().call(600, partner::importPrice));
        add(
                "losing-tasks",
                "exports",
                "1000 exports arrive at once, at a queue that holds 500.",
                () -> new Drill().call(1000, partner::exportStock));
        add(
                "request-pool",
                "tomcat",
                "230 packers ask 200 request threads for labels, which one printer makes.",
                () -> new Drill().call(230, packers::hire));
    }

    private void add(String name, String pool, String story, Supplier<Drill> start) {
        faults.put(name, new Fault(pool, story, start));
    }

    @PostMapping("/{name}")
    synchronized ResponseEntity<Map<String, String>> provoke(@PathVariable String name) {
        Fault fault = faults.get(name);
        if (fault == null) {
            return unknown();
        }
        end(name);
        running.put(name, fault.start().get());
        return ResponseEntity.ok(Map.of("started", fault.story(), "see", "/actuator/pools/" + fault.pool()));
    }

    @DeleteMapping("/{name}")
    synchronized ResponseEntity<Map<String, String>> recover(@PathVariable String name) {
        if (!faults.containsKey(name)) {
            return unknown();
        }
        end(name);
        return ResponseEntity.noContent().build();
    }

    @DeleteMapping
    synchronized ResponseEntity<Void> recoverAll() {
        faults.keySet().forEach(this::end);
        return ResponseEntity.noContent().build();
    }

    /** Before the pools drain, which a deadlocked one never would. */
    @EventListener(ContextClosedEvent.class)
    void close() {
        timer.shutdownNow();
        recoverAll();
    }

    private void end(String name) {
        Drill drill = running.remove(name);
        if (drill != null) {
            drill.end();
        }
    }

    private ResponseEntity<Map<String, String>> unknown() {
        return ResponseEntity.status(HttpStatus.NOT_FOUND)
                .body(Map.of("error", "There is no such fault. The faults are " + faults.keySet() + "."));
    }
}
