package dev.pool.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path directory;

    @Test
    void aRateIsHeldAgainstTheHighestPeer() throws IOException {
        record(Row.OVERSUBSCRIBED_FLOOD, Contestant.BUILDER, 10, 30, 20);
        record(Row.OVERSUBSCRIBED_FLOOD, Contestant.JDK_LINKED, 1, 1, 1);
        record(Row.OVERSUBSCRIBED_FLOOD, Contestant.JDK_ARRAY, 10, 10, 5);

        assertThat(table(Row.OVERSUBSCRIBED_FLOOD))
                .contains("| 20 M/s | JDK pool, array queue | 10 M/s | **2x** (1 to 4) | ≥ 1x | yes |");
    }

    @Test
    void aCostIsHeldAgainstTheLowestPeer() throws IOException {
        record(Row.LIGHT_LOAD, Contestant.BUILDER, 12);
        record(Row.LIGHT_LOAD, Contestant.JDK_LINKED, 10);
        record(Row.LIGHT_LOAD, Contestant.JDK_ARRAY, 24);

        assertThat(table(Row.LIGHT_LOAD)).contains("| JDK pool, linked queue | 10 µs | **1.2x** | ≤ 1.1x | **no** |");
    }

    @Test
    void startupIsADifference() throws IOException {
        record(Row.STARTUP, Contestant.STARTER, 1080);
        record(Row.STARTUP, Contestant.STOCK_BOOT, 1000);

        assertThat(table(Row.STARTUP)).contains("| **+80 ms** | ≤ +100 ms | yes |");
    }

    @Test
    void aMissingPeerLeavesTheRowUnmeasured() throws IOException {
        record(Row.LIGHT_LOAD, Contestant.BUILDER, 1);
        record(Row.LIGHT_LOAD, Contestant.JDK_LINKED, 10);

        assertThat(table(Row.LIGHT_LOAD)).contains("not measured").doesNotContain("yes");
    }

    @Test
    void publishingReplacesOnlyTheMarkedParts() throws IOException {
        Path page = directory.resolve("performance.md");
        Files.writeString(
                page, "A\n<!-- table -->\nstale\n<!-- /table -->\nB\n<!-- details -->\n<!-- /details -->\nC\n");
        record(Row.KEYS, Contestant.KEYED, 6);
        record(Row.KEYS, Contestant.DYNAMIC_TP_ORDERED, 2);

        new Report(new Results(directory)).publish(directory);

        assertThat(Files.readString(page))
                .containsSubsequence(
                        "A\n", "**3x**", "a test machine", "\nB\n", "| dynamic-tp, ordered | 1 | 2 |", "\nC\n")
                .doesNotContain("stale");
        assertThat(Files.readString(directory.resolve("performance.svg"))).contains(">3x<", "a test machine");
    }

    private void record(Row row, Contestant contestant, double... rounds) throws IOException {
        Results results = new Results(directory);
        results.begin(row.workload, contestant, "a test machine");
        for (int i = 0; i < rounds.length; i++) {
            Results.write(results.file(row.workload, contestant, i + 1), new Sample().with(row.figure, rounds[i]));
        }
    }

    private String table(Row row) {
        return new Report(new Results(directory)).table(List.of(row));
    }
}
