package dev.pool.core.internal.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AlarmTest {
    static Alarm alarm(Runnable action) {
        return new Alarm() {
            @Override
            protected void ring() {
                action.run();
            }
        };
    }

    static long inMillis(long millis) {
        return Alarm.dueIn(System.nanoTime(), MILLISECONDS.toNanos(millis));
    }

    /** Alarms ring in order, so by then all that were due earlier have rung. */
    private static void awaitAlarmIn(long millis) throws InterruptedException {
        CountDownLatch rung = new CountDownLatch(1);
        alarm(rung::countDown).set(inMillis(millis));
        assertThat(rung.await(20, SECONDS)).isTrue();
    }

    @Test
    void ringsOnTheTimersDaemonThreadAndCanBeSetAgain() throws Exception {
        BlockingQueue<Thread> rung = new LinkedBlockingQueue<>();
        Alarm alarm = alarm(() -> rung.add(Thread.currentThread()));
        for (int i = 0; i < 3; i++) {
            long due = inMillis(2);
            assertThat(alarm.set(due)).isTrue();
            Thread thread = rung.take();
            assertThat(System.nanoTime() - due).isNotNegative();
            assertThat(thread.getName()).startsWith("pool-timer-");
            assertThat(thread.isDaemon()).isTrue();
            thread.interrupt();
        }
    }

    @Test
    void aSetMovesAPendingAlarmEitherWay() throws Exception {
        AtomicInteger sooner = new AtomicInteger();
        AtomicInteger later = new AtomicInteger();
        Alarm first = alarm(sooner::incrementAndGet);
        Alarm second = alarm(later::incrementAndGet);
        first.set(Alarm.dueIn(System.nanoTime(), Long.MAX_VALUE));
        first.set(inMillis(1));
        // On the timer's thread, so that it cannot ring between the two.
        alarm(() -> {
                    second.set(inMillis(0));
                    second.set(Alarm.dueIn(System.nanoTime(), Long.MAX_VALUE));
                })
                .set(inMillis(0));
        awaitAlarmIn(20);
        second.cancel();
        assertThat(sooner).hasValue(1);
        assertThat(later).hasValue(0);
    }

    @Test
    void aCancelledAlarmCanBeCollected() {
        Alarm alarm = alarm(() -> {});
        alarm.set(System.nanoTime() + HOURS.toNanos(1));
        alarm.cancel();
        WeakReference<Alarm> reference = new WeakReference<>(alarm);
        alarm = null;
        await().until(() -> {
            System.gc();
            return reference.get() == null;
        });
    }

    @Test
    void anAlarmThatRunsOutOfMemoryRingsAgainUnlessCancelled() throws Exception {
        AtomicInteger rings = new AtomicInteger();
        new Alarm() {
            @Override
            protected void ring() {
                if (rings.incrementAndGet() == 3) {
                    cancel();
                }
                throw new OutOfMemoryError("pretended");
            }
        }.set(inMillis(0));
        await().until(() -> rings.get() >= 3);
        awaitAlarmIn(40);
        assertThat(rings).hasValue(3);
    }

    @Test
    void threadsThatRaceToSetAndCancelLoseNoAlarm() throws Exception {
        int count = 200;
        List<Alarm> alarms = new ArrayList<>();
        List<AtomicInteger> rings = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            AtomicInteger rung = new AtomicInteger();
            rings.add(rung);
            alarms.add(alarm(rung::incrementAndGet));
        }
        List<CompletableFuture<?>> racers = new ArrayList<>();
        for (int seed = 0; seed < 4; seed++) {
            Random random = new Random(seed);
            Runnable race = () -> {
                for (int i = 0; i < 100_000; i++) {
                    Alarm alarm = alarms.get(random.nextInt(count));
                    if (random.nextInt(3) == 0) {
                        alarm.cancel();
                    } else {
                        alarm.set(System.nanoTime() + (1L << random.nextInt(40)));
                    }
                }
            };
            racers.add(CompletableFuture.runAsync(race, job -> new Thread(job).start()));
        }
        racers.forEach(CompletableFuture::join);
        alarms.forEach(Alarm::cancel);
        awaitAlarmIn(0);
        rings.forEach(rung -> rung.set(0));
        alarms.forEach(alarm -> alarm.set(inMillis(1)));
        awaitAlarmIn(2);
        assertThat(rings).allMatch(rung -> rung.get() == 1);
    }
}
