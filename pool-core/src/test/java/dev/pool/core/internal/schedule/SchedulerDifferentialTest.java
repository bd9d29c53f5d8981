package dev.pool.core.internal.schedule;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/**
 * Plays random scripts on our scheduler and on the JDK's, and compares all that a caller can see after each step. Each
 * has one thread, and the JDK's is told to drop delayed tasks at shutdown and cancelled ones at once, as ours does.
 */
class SchedulerDifferentialTest {
    private static final int SCRIPTS = Integer.getInteger("pool.differential.scripts", 300);
    private static final int STEPS = 25;

    @Test
    void everyScriptGoesAsOnTheJdksScheduler() throws Exception {
        Log.silence();
        for (int seed = 0; seed < SCRIPTS; seed++) {
            ScheduledThreadPoolExecutor jdk = new ScheduledThreadPoolExecutor(1);
            jdk.setRemoveOnCancelPolicy(true);
            jdk.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
            assertThat(new Script(PoolExecutor.builder("script").coreSize(1).buildScheduler(), seed).play())
                    .as("script %d", seed)
                    .containsExactlyElementsOf(new Script(jdk, seed).play());
        }
    }

    private static final class Script {
        private final ScheduledExecutorService scheduler;
        private final Random random;
        private final List<ScheduledFuture<?>> futures = new ArrayList<>();
        private final List<Integer> ran = Collections.synchronizedList(new ArrayList<>());
        private final List<String> seen = new ArrayList<>();

        /** Holds the thread, unless it is null. */
        private Gate gate;

        private ScheduledFuture<?> gated;

        /** Whether a periodic task is due and waits for the thread. Shutdown runs ours, and cancels the JDK's. */
        private boolean periodicIsDue;

        Script(ScheduledExecutorService scheduler, int seed) {
            this.scheduler = scheduler;
            this.random = new Random(seed * 7919L);
        }

        List<String> play() throws Exception {
            for (int step = 0; step < STEPS; step++) {
                seen.add(attempt(this::step));
                settle();
                look();
            }
            open();
            settle();
            scheduler.shutdown();
            awaitTerminated(scheduler);
            look();
            return seen;
        }

        private Object step() throws Exception {
            int id = seen.size();
            int choice = random.nextInt(40);
            long delay = random.nextBoolean() ? -random.nextInt(2) : 100L * (1 + id);
            boolean fails = random.nextInt(4) == 0;
            Runnable task = () -> {
                ran.add(id);
                if (fails) {
                    throw id % 3 == 0 ? new CancellationException() : new IllegalStateException("task " + id);
                }
            };
            if (choice < 6) {
                return keep(scheduler.schedule(Executors.callable(task, id), delay, HOURS));
            } else if (choice < 10) {
                return keep(scheduler.schedule(task, delay, HOURS));
            } else if (choice < 18) {
                long period = random.nextInt(10) == 0 ? -random.nextInt(2) : 100L * id + 50;
                periodicIsDue |= gate != null && delay <= 0;
                return keep(
                        choice < 14
                                ? scheduler.scheduleAtFixedRate(task, delay, period, HOURS)
                                : scheduler.scheduleWithFixedDelay(task, delay, period, HOURS));
            } else if (choice < 28) {
                return cancel(random.nextInt(1000), random.nextBoolean());
            } else if (choice < 32) {
                return hold(random.nextBoolean());
            } else if (choice < 36) {
                return open();
            } else if (choice < 38) {
                return random.nextBoolean()
                        ? scheduler.schedule((Runnable) null, 1, HOURS)
                        : scheduler.scheduleAtFixedRate(task, 1, 1, (TimeUnit) null);
            }
            return choice == 38 ? shutdown() : shutdownNow();
        }

        private String keep(ScheduledFuture<?> future) {
            futures.add(future);
            return "periodic: " + ((RunnableScheduledFuture<?>) future).isPeriodic();
        }

        private Object cancel(int pick, boolean interrupt) {
            if (futures.isEmpty()) {
                return "nothing";
            }
            ScheduledFuture<?> future = futures.get(pick % futures.size());
            boolean cancelled = future.cancel(interrupt);
            if (cancelled && interrupt && future == gated && gate != null) {
                gate.awaitInterrupt();
            }
            return cancelled;
        }

        private Object hold(boolean periodic) {
            if (gate != null) {
                return "held";
            }
            Gate next = new Gate(true);
            gated = periodic ? scheduler.scheduleAtFixedRate(next, 0, 7, HOURS) : scheduler.schedule(next, 0, HOURS);
            gate = next.awaitEntered();
            return keep(gated);
        }

        private Object open() {
            if (gate == null) {
                return "open";
            }
            boolean interrupted = gate.wasInterrupted();
            gate.open();
            gate = null;
            periodicIsDue = false;
            return interrupted;
        }

        private Object shutdown() {
            if (!periodicIsDue) {
                scheduler.shutdown();
            }
            return "shutdown";
        }

        private Object shutdownNow() {
            List<Integer> handedBack = scheduler.shutdownNow().stream()
                    .map(futures::indexOf)
                    .sorted()
                    .toList();
            if (gate != null) {
                gate.awaitInterrupt();
            }
            return handedBack;
        }

        /** Waits until all that can happen has. */
        @SuppressWarnings("FutureReturnValueIgnored")
        private void settle() throws Exception {
            if (gate != null) {
                return;
            }
            if (scheduler.isShutdown()) {
                awaitTerminated(scheduler);
            } else {
                scheduler.schedule(() -> {}, 0, SECONDS).get(20, SECONDS);
            }
        }

        private void look() {
            seen.add("ran " + ran + ", shut down " + scheduler.isShutdown() + ", ended " + scheduler.isTerminated());
            for (ScheduledFuture<?> future : futures) {
                String state = "done " + future.isDone() + ", cancelled " + future.isCancelled();
                String delay = future.isDone() ? "" : ", in " + (future.getDelay(MINUTES) + 30) / 60;
                seen.add(futures.indexOf(future) + ": " + state + delay + ", "
                        + attempt(() -> future.get(0, NANOSECONDS)));
            }
        }

        private static String attempt(Callable<?> call) {
            try {
                return String.valueOf(call.call());
            } catch (ExecutionException e) {
                return "failed with " + e.getCause();
            } catch (CancellationException e) {
                return "cancelled";
            } catch (Exception e) {
                return "threw " + e.getClass().getName();
            }
        }
    }
}
