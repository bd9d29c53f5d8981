package dev.pool.core.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.settings.Growth;
import dev.pool.core.stats.ThreadTarget;
import dev.pool.core.stats.ThreadTarget.Limit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptiveAdviceTest {
    private static List<Finding> findingsUnderOverload(Model pool) {
        return Model.diagnose(name -> "pool.executors.a.", pool.run(11, 30, 20)).get("a");
    }

    @Test
    void aSaturatedFixedPoolIsOfferedTheKey() {
        assertThat(findingsUnderOverload(Model.pool(2)).get(0).fix())
                .endsWith(" With pool.executors.a.growth=adaptive the pool finds its own size.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MAX_SIZE   | The limit is pool.executors.a.max-size. Raise it
            DEPENDENCY | The limit is in what the tasks wait for, not max-size.
            PROCESSORS | The limit is the processors, not max-size.
            FAILURES   | The limit is the failures, not max-size.
            """)
    void aSaturatedAdaptivePoolSaysWhatLimitsIt(Limit limit, String advice) {
        Model pool = Model.pool(2, builder -> builder.growth(Growth.ADAPTIVE));
        pool.target = new ThreadTarget(2, limit, "Holding at 2.");
        pool.run(1, 20, 20);

        assertThat(findingsUnderOverload(pool)).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Finding.Kind.SATURATED);
            assertThat(finding.fix()).startsWith("Holding at 2. " + advice).doesNotContain("growth");
        });
    }
}
