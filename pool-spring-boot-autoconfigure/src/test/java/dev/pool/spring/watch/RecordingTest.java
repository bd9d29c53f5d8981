package dev.pool.spring.watch;

import static dev.pool.core.TaskOptions.named;
import static dev.pool.core.diagnosis.Finding.Kind.LOSING_TASKS;
import static dev.pool.core.diagnosis.Finding.Kind.SATURATED;
import static dev.pool.core.diagnosis.Finding.Kind.SELF_DEADLOCK;
import static dev.pool.core.diagnosis.Finding.Kind.STUCK_TASK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Examination;
import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.spring.Gate;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A real pool whose one thread is held, on a clock and with findings that the test makes. */
@ExtendWith(OutputCaptureExtension.class)
class RecordingTest {
    private final PoolExecutor pool = PoolExecutor.builder("mail")
            .coreSize(1)
            .queueCapacity(100)
            .rejectionPolicy(RejectionPolicy.DISCARD)
            .build();
    private final Recording recording = new Recording("mail");
    private Duration age = Duration.ZERO;
    private int second = 1000;

    @BeforeEach
    void holdTheThread() throws InterruptedException {
        Gate.on(pool);
        pass(1, 0);
    }

    @AfterEach
    void stop() {
        pool.shutdownNow();
    }

    /** In each second so many tasks arrive, or leave the queue if the number is negative. */
    private void pass(int seconds, int tasks, Kind... kinds) {
        for (int left = seconds; left > 0; left--) {
            for (int task = 0; task < Math.abs(tasks); task++) {
                if (tasks > 0) {
                    pool.execute(named("send"), () -> {});
                } else {
                    pool.remove(pool.getQueue().peek());
                }
            }
            Map<Kind, Duration> ages = new EnumMap<>(Kind.class);
            Stream.of(kinds).forEach(kind -> ages.put(kind, age));
            List<Finding> findings = Stream.of(kinds)
                    .map(kind ->
                            new Finding(kind, "Queued " + pool.getQueue().size() + ".", "Fix.", false, List.of(), null))
                    .toList();
            recording.add(new Examination(pool.view().snapshot(), findings, ages), pool, at(++second));
        }
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }

    private Incident only() {
        assertThat(recording.journal.history).hasSize(1);
        return recording.journal.history.get(0);
    }

    @Test
    void aPastLossCountsEveryTaskAndEndsWithTheLast() {
        pass(1, 100);
        pass(20, 3, LOSING_TASKS);
        pass(10, 0, LOSING_TASKS);
        pass(1, 27, LOSING_TASKS);
        pass(60, 2, LOSING_TASKS);
        pass(30, 0, LOSING_TASKS);
        pass(3, 0);

        assertThat(only().finding().message())
                .isEqualTo("The pool lost 207 tasks in all: 207 discarded. 'send' makes up 100% of that."
                        + " At its worst it lost 27 in a second.");
        assertThat(only())
                .returns(at(1003), Incident::started)
                .returns(at(1093), Incident::cleared)
                .returns(new Incident.Totals(207L, 0L, 207L), Incident::totals)
                .returns(new Incident.Moment(at(1033), 1, 100), Incident::worst);
    }

    @Test
    void anInstantLossTakesNoTime() {
        pass(1, 105, LOSING_TASKS);
        pass(30, 0, LOSING_TASKS);
        pass(3, 0);

        assertThat(only().cleared()).isEqualTo(only().started());
        assertThat(only().totals().lost()).isEqualTo(5);
    }

    @Test
    void aSaturationRunsFromItsOnsetUntilTheQueueStopsGrowing(CapturedOutput log) {
        pass(10, 4);
        age = Duration.ofSeconds(11);
        pass(10, 4, SATURATED);
        pass(4, -10, SATURATED);
        pass(3, -10);

        assertThat(only()).returns(at(1001), Incident::started).returns(at(1021), Incident::cleared);
        assertThat(only().finding().message())
                .isEqualTo("Tasks in all: 80 arrived, 0 finished. The queue peaked at 80. At its worst: Queued 80.");
        assertThat(log.getAll()).contains("Pool 'mail' is clear of SATURATED after 20 s. Tasks in all: 80 arrived");
    }

    @Test
    void aStuckTaskCountsFromItsStartThoughThatIsBeyondTheRecentSteps() {
        pass(1, 7);
        pass(1000, 0);
        age = Duration.ofSeconds(1002);
        pass(5, 0, STUCK_TASK);
        pass(3, 0);

        assertThat(only()).returns(at(1001), Incident::started).returns(at(2007), Incident::cleared);
        assertThat(only().totals().arrived()).isEqualTo(7);
    }

    @Test
    void aFindingThatFlickersIsOneIncident(CapturedOutput log) {
        for (int flicker = 0; flicker < 7; flicker++) {
            pass(1, 1, SATURATED);
            pass(2, 1);
            assertThat(recording.journal.findings).hasSize(1);
        }
        assertThat(only().totals().arrived()).isEqualTo(19);
        assertThat(log.getAll()).containsOnlyOnce("Pool 'mail' has");
    }

    @Test
    void frequentLossesDoNotPushOutLastNightsDeadlock() {
        pass(1, 100, SELF_DEADLOCK);
        for (int loss = 0; loss < 20; loss++) {
            pass(1, 1, LOSING_TASKS);
            pass(4, 0);
        }
        assertThat(recording.journal.history)
                .hasSize(Journal.KEPT + 1)
                .last()
                .returns(SELF_DEADLOCK, incident -> incident.finding().kind());
    }

    @Test
    void theLatestChangesOfSettingsAreKeptWhoeverMadeThem() {
        for (int max = 2; max <= 60; max++) {
            pool.setMaximumPoolSize(max);
            pass(2, 0);
        }
        assertThat(recording.changes())
                .hasSize(Recording.KEPT_CHANGES)
                .startsWith(new Change(at(second - 1), "max-size 59 -> 60"));
    }
}
