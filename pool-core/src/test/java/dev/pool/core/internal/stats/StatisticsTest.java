package dev.pool.core.internal.stats;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Percentiles;
import dev.pool.core.stats.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsTest {
    private final Statistics statistics = new Statistics();
    private final Recorder recorder = statistics.newRecorder();

    private void record(long runNanos, long end) {
        recorder.record(Statistics.UNNAMED, Outcome.SUCCEEDED, -1, runNanos, end);
    }

    private Timing runTimeAt(long now) {
        return statistics.report(List.of(recorder), List.of(), now).runTime();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 10, 20, 30, 45, 62})
    void percentilesAreWithinSevenPercentAtEveryScale(int bits) {
        long[] times = new SplittableRandom(bits)
                .doubles(10_000, bits / 2.0, bits)
                .mapToLong(power -> (long) Math.pow(2, power))
                .toArray();

        LongStream.of(times).forEach(time -> record(time, 0));

        Arrays.sort(times);
        Percentiles recent = runTimeAt(0).recent();
        assertThat(recent.p50()).isCloseTo(times[4_999], withinPercentage(7));
        assertThat(recent.p95()).isCloseTo(times[9_499], withinPercentage(7));
        assertThat(recent.p99()).isCloseTo(times[9_899], withinPercentage(7));
        assertThat(recent.max()).isEqualTo(times[9_999]);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -30_000_000_000L, Long.MIN_VALUE / 2, Long.MAX_VALUE / 2})
    void percentilesCoverTheLastMinuteAndTotalsAllTime(long origin) {
        record(1000, origin);
        record(10, origin + SECONDS.toNanos(45));

        assertThat(runTimeAt(origin + SECONDS.toNanos(50)).recent().max()).isEqualTo(1000);
        assertThat(runTimeAt(origin + SECONDS.toNanos(61)).recent().max()).isEqualTo(10);
        assertThat(runTimeAt(origin + SECONDS.toNanos(106))).isEqualTo(new Timing(2, 1010, null));
    }

    @Test
    void aTimeThatSatInAnIdleWorkersLogDoesNotDisplaceNewerOnes() {
        long lapLater = 8L << 33;
        Recorder idle = statistics.newRecorder();
        idle.record(Statistics.UNNAMED, Outcome.SUCCEEDED, -1, 1000, 0);
        record(10, lapLater);
        runTimeAt(lapLater);

        idle.close();

        assertThat(runTimeAt(lapLater)).isEqualTo(new Timing(2, 1010, new Percentiles(10, 10, 10, 10)));
    }

    @Test
    void readingResetsNothingAndCountsNothingTwice() {
        for (int count = 1; count <= 1000; count++) {
            record(5, 0);
            assertThat(runTimeAt(0).count()).isEqualTo(count);
        }
        recorder.close();

        assertThat(statistics.ended(List.of(recorder))).isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void anOutcomeCountsAheadOfItsTimesAndNotAgainWithThem(int readEvery) {
        for (int count = 1; count <= 1000; count++) {
            recorder.record(Statistics.UNNAMED, Outcome.FAILED);
            if (count % readEvery == 0) {
                assertThat(statistics.ended(List.of(recorder))).isEqualTo(count);
                assertThat(runTimeAt(0).count()).isEqualTo(count - 1);
            }
            recorder.record(Statistics.UNNAMED, null, -1, 5, 0);
        }

        Statistics.Report report = statistics.report(List.of(recorder), List.of(), 0);
        assertThat(report.outcomes()).containsEntry(Outcome.FAILED, 1000L).containsEntry(Outcome.SUCCEEDED, 0L);
        assertThat(report.runTime().count()).isEqualTo(1000);
    }
}
