package dev.pool.core.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives a wheel of its own by a pretended clock, against a sorted set. */
class WheelTest {
    private static final class Numbered extends Alarm {
        final int number;
        long due;

        Numbered(int number) {
            this.number = number;
        }

        @Override
        protected void ring() {}
    }

    private final Wheel wheel = new Wheel(Timer.get());
    private final TreeSet<Numbered> model = new TreeSet<>(
            Comparator.<Numbered>comparingLong(alarm -> alarm.due).thenComparingInt(alarm -> alarm.number));

    @ParameterizedTest
    @ValueSource(ints = {4, 12, 24, 36, 50, 61})
    void givesEachAlarmInOrderAndExactlyWhenItIsDue(int longestDelayBits) {
        Random random = new Random(longestDelayBits);
        List<Numbered> alarms = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            alarms.add(new Numbered(i));
        }
        long now = 0;
        for (int step = 0; step < 60_000; step++) {
            Numbered alarm = alarms.get(random.nextInt(alarms.size()));
            model.remove(alarm);
            if (random.nextInt(5) == 0) {
                wheel.remove(alarm);
            } else {
                int bits = random.nextBoolean() ? longestDelayBits : random.nextInt(longestDelayBits);
                alarm.due = now + random.nextLong(1L << bits);
                model.add(alarm);
                wheel.add(alarm, alarm.due);
            }
            if (random.nextInt(500) == 0) {
                now += random.nextLong(1L << Math.min(54, longestDelayBits - random.nextInt(4)));
                advanceTo(now);
            }
        }
        advanceTo(Wheel.NEVER - 1);
        assertThat(wheel.isEmpty()).isTrue();
    }

    private void advanceTo(long now) {
        while (wheel.nextDue <= now) {
            if (wheel.poll(now) instanceof Numbered alarm) {
                assertThat(alarm.due).isEqualTo(model.first().due).isLessThanOrEqualTo(now);
                assertThat(model.remove(alarm)).isTrue();
            }
        }
        while (wheel.nextCascade <= now) {
            wheel.cascadeAhead(now);
        }
        assertThat(model.isEmpty() || model.first().due > now).isTrue();
    }
}
