package dev.pool.core.internal.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.TaskStats;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OriginsTest {
    private final Statistics statistics = new Statistics();

    private record Nested() {}

    private String nameOf(Object work) {
        return statistics.text(statistics.originOf(work));
    }

    @Test
    void aTaskIsUnnamedUnlessThePoolAsks() {
        assertThat(nameOf(new Nested())).isEqualTo(TaskStats.UNNAMED);
    }

    @Test
    void aClassWithoutANameGoesByTheOneThatItIsWrittenIn() {
        record Local() {}
        Runnable lambda = () -> {};
        statistics.nameByOrigin();

        assertThat(List.of(new Nested(), new Local(), new Object() {}, lambda))
                .extracting(this::nameOf)
                .containsExactly("Nested", "OriginsTest", "OriginsTest", "OriginsTest");
    }

    @Test
    void manyClassesLeaveRoomForGivenNames() {
        statistics.nameByOrigin();
        List<String> names = new ArrayList<>();
        for (int dimensions = 1; dimensions <= 200; dimensions++) {
            names.add(nameOf(Array.newInstance(int.class, new int[dimensions])));
        }

        assertThat(names.subList(0, 25)).doesNotHaveDuplicates().doesNotContain(TaskStats.UNNAMED);
        assertThat(names.subList(25, 200)).containsOnly(TaskStats.UNNAMED);
        assertThat(statistics.text(statistics.number("mail"))).isEqualTo("mail");
    }
}
