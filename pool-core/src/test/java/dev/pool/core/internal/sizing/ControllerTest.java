package dev.pool.core.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.ThreadTarget.Limit;
import java.util.IntSummaryStatistics;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** The controller's rules, each on readings with no noise. A tick is 10 ms, and so is a task that runs alone. */
class ControllerTest {
    private static final long TICK = 10_000_000;
    private static final int SECOND = 100;

    private Controller controller = Controller.start(0);
    private int max = 256;
    private boolean processorsFull;

    @Test
    void doublesToTheMaximumWhileThreadsPay() {
        run(SECOND / 2, threads -> threads);
        assertThat(controller.target()).isGreaterThan(200);

        settle(threads -> threads);
        assertThat(controller.reason().sentence()).isEqualTo("Holding at 256: max-size allows no more.");
        assertThat(controller.reason().limit()).isEqualTo(Limit.MAX_SIZE);
    }

    @Test
    void staysNearThePermitsThroughAnHourOfOverload() {
        settle(threads -> Math.min(threads, 10));
        assertThat(controller.reason().sentence()).matches("Holding at 1[01]: 1[23] threads finished no more.");

        assertThat(run(3600 * SECOND, threads -> Math.min(threads, 10)).getMax())
                .isBetween(11, 13);
    }

    @Test
    void takesNoShareOfFullProcessorsFromOtherThreads() {
        IntUnaryOperator besideEightOthers = threads -> 1000 * threads / (threads + 8);
        processorsFull = true;
        assertThat(run(20 * SECOND, besideEightOthers).getAverage()).isLessThan(4);
        assertThat(controller.reason().limit()).isEqualTo(Limit.PROCESSORS);

        processorsFull = false;
        assertThat(run(20 * SECOND, besideEightOthers).getAverage()).isGreaterThan(12);
    }

    @Test
    void backsOffFromACollapseBeforeAnyTaskHasEnded() {
        settle(threads -> threads);
        for (int tick = 1; tick <= 40; tick++) {
            controller = controller.next(reading(0, 0, 256, tick * TICK, true));
        }
        assertThat(controller.target()).isLessThan(8);
        assertThat(controller.reason().sentence()).startsWith("Backing off to ");
    }

    @Test
    void letsTwoMoreTasksStartEachSecondWhileNoneEnds() {
        int excused = 0;
        for (int tick = 1; tick <= 10 * SECOND; tick++) {
            controller = controller.next(reading(0, 0, controller.target(), tick * TICK, true));
            excused += controller.excuse();
        }
        assertThat(controller.target() + excused).isBetween(18, 22);
        assertThat(controller.reason().limit()).isEqualTo(Limit.STALL);
    }

    @Test
    void doesNotGrowOnCallsThatFailFast() {
        for (int tick = 0; tick < 10 * SECOND; tick++) {
            int threads = controller.target();
            controller = controller.next(reading(0, 100 * threads, threads, 0, true));
            assertThat(controller.target()).isLessThanOrEqualTo(2);
        }
        assertThat(controller.reason().sentence()).isEqualTo("Holding at 1: every task is failing.");

        assertThat(run(3 * SECOND, threads -> threads).getMax()).isEqualTo(256);
    }

    @Test
    void stopsWhereAServiceBeginsToRefuseCalls() {
        for (int tick = 0; tick < 10 * SECOND; tick++) {
            int threads = controller.target();
            controller =
                    controller.next(reading(Math.min(threads, 20), 50 * Math.max(0, threads - 20), threads, 0, true));
        }
        assertThat(controller.target()).isBetween(16, 27);
    }

    @Test
    void keepsItsSizeForTheNextBurstAndLetsSpareThreadsGo() {
        settle(threads -> Math.min(threads, 100));
        int learnt = controller.target();
        IntSummaryStatistics kept = new IntSummaryStatistics();
        for (int tick = 0; tick < 60 * SECOND; tick++) {
            controller = controller.next(reading(4, 0, 4, 0, false));
            kept.accept(controller.keep());
        }
        assertThat(kept.getMin()).isBetween(8, 12);
        assertThat(controller.target()).isEqualTo(learnt).isGreaterThan(80);
    }

    @Test
    void keepsWithinItsLimitsWhateverItReads() {
        SplittableRandom random = new SplittableRandom(1);
        int min = 1;
        for (int tick = 0; tick < 200_000; tick++) {
            if (random.nextInt(500) == 0) {
                min = random.nextInt(1, 20);
                max = min + random.nextInt(3) * random.nextInt(5000);
            }
            long succeeded = random.nextInt(3) * random.nextLong(1L << random.nextInt(20));
            long failed = random.nextInt(2) * random.nextLong(100);
            int running = random.nextInt(4) == 0 ? random.nextInt(2 * max) : controller.target();
            controller = controller.next(new Reading(
                    1 + random.nextLong(1L << random.nextInt(36)),
                    succeeded,
                    failed,
                    (double) (succeeded + failed) * random.nextLong(1L << random.nextInt(32)),
                    running,
                    random.nextLong(1L << random.nextInt(40)),
                    random.nextInt(20) > 0,
                    random.nextBoolean(),
                    random.nextInt(3),
                    min,
                    max));
            if (controller.keep() < min || controller.target() > max || controller.keep() > controller.target()) {
                throw new AssertionError("Tick " + tick + ": " + controller.keep() + " of " + controller.target());
            }
            if (controller.excuse() > running || controller.tickNanos() <= 0) {
                throw new AssertionError("Tick " + tick + " excused " + controller.excuse() + " of " + running);
            }
        }
    }

    /** Runs until the search has settled and is between two trials. */
    private void settle(IntUnaryOperator finishedBy) {
        run(5 * SECOND, finishedBy);
        IntSummaryStatistics lately;
        do {
            lately = run(30, finishedBy);
        } while (lately.getMin() != lately.getMax());
    }

    private IntSummaryStatistics run(int ticks, IntUnaryOperator finishedBy) {
        IntSummaryStatistics targets = new IntSummaryStatistics();
        for (int tick = 0; tick < ticks; tick++) {
            int threads = controller.target();
            controller = controller.next(reading(finishedBy.applyAsInt(threads), 0, threads, TICK / 2, true));
            targets.accept(controller.target());
        }
        return targets;
    }

    private Reading reading(int succeeded, int failed, int running, long age, boolean backedUp) {
        double runNanos = succeeded + failed == 0 ? 0 : (double) running * TICK;
        return new Reading(TICK, succeeded, failed, runNanos, running, age, backedUp, processorsFull, 0, 1, max);
    }
}
