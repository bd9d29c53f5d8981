package dev.pool.spring.watch.series;

import static dev.pool.spring.watch.series.Figure.FINISHED;
import static dev.pool.spring.watch.series.Figure.QUEUED;
import static dev.pool.spring.watch.series.Figure.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeriesTest {
    private static final long START = 1_800_000_000L;
    private static final int DAY = 24 * 3600;

    private final Series series = new Series();

    private void add(long second, double queued) {
        series.add(new Step(at(second), Map.of(SECONDS, 1.0, FINISHED, 10.0, QUEUED, queued)));
    }

    private static Instant at(long second) {
        return Instant.ofEpochSecond(START + second);
    }

    @Test
    void keepsAQuarterOfAnHourByTheSecondAndADayWithItsPeaks() {
        for (int second = 1; second <= 2 * DAY + 30; second++) {
            add(second, second == DAY + 5000 ? 77 : 1);
        }

        List<Step> recent = series.recent(Instant.EPOCH);
        assertThat(recent).hasSize(900).last().returns(at(2 * DAY + 30), Step::end);
        List<Step> day = series.day(Instant.EPOCH);
        assertThat(day).hasSize(720);
        assertThat(day)
                .filteredOn(step -> step.get(QUEUED) == 77)
                .containsExactly(new Step(at(DAY + 5040), Map.of(SECONDS, 120.0, FINISHED, 1200.0, QUEUED, 77.0)));
        assertThat(series.day(at(2 * DAY)))
                .as("the step under way")
                .containsExactly(new Step(at(2 * DAY + 30), Map.of(SECONDS, 30.0, FINISHED, 300.0, QUEUED, 1.0)));
    }

    @Test
    void aTimeThatWasNotObservedHasNoSteps() {
        add(1, 5);
        add(500, 6);
        assertThat(series.recent(Instant.EPOCH)).extracting(Step::end).containsExactly(at(1), at(500));
        add(3 * DAY, 7);
        assertThat(series.day(Instant.EPOCH)).extracting(Step::end).containsExactly(at(3 * DAY));
    }

    @Test
    void aClockThatIsSetBackTakesThePastWithIt() {
        add(5000, 1);
        add(5001, 2);
        add(1402, 3);
        assertThat(series.recent(Instant.EPOCH)).extracting(Step::end).containsExactly(at(1400), at(1401), at(1402));
    }

    @Test
    void aSmallChartKeepsEachPeakInItsPart() {
        for (int second = 10; second < 23; second++) {
            add(second, second == 14 ? 9 : 1);
        }
        assertThat(series.peaks(QUEUED, 4, 5)).containsExactly(Float.NaN, 9, 1, 1);
    }

    /** Nothing is allocated after the first step that has a figure, so all that this one allocates bounds what is held. */
    @Test
    void holdsUnder100KilobytesWithEveryFigure() {
        Map<Figure, Double> all = new EnumMap<>(Figure.class);
        Stream.of(Figure.values()).forEach(figure -> all.put(figure, 1.0));
        Step step = new Step(at(1), all);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        series.add(step);

        long before = threads.getCurrentThreadAllocatedBytes();
        new Series().add(step);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isBetween(90_000L, 100_000L);
    }
}
