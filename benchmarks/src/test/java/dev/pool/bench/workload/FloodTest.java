package dev.pool.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.pool.bench.contestant.Sender;
import dev.pool.bench.measure.Rate;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FloodTest {
    @Test
    void countsEveryTaskOfEveryProducer() throws Exception {
        AtomicInteger ran = new AtomicInteger();
        Rate rate = new Flood(3, 8, ran::incrementAndGet).run((number, task) -> task.run(), Duration.ZERO);

        assertThat(rate.count()).isEqualTo(24).isEqualTo(ran.get());
    }

    @Test
    void failsAPoolThatRunsATaskTwice() {
        Sender doubling = (number, task) -> {
            task.run();
            if (number == 3) {
                task.run();
            }
        };

        assertThatIllegalStateException()
                .isThrownBy(() -> new Flood(1, 8, () -> {}).run(doubling, Duration.ZERO))
                .withMessage("8 tasks were sent and 9 ran.");
    }
}
