package dev.pool.core.settings;

import static dev.pool.core.settings.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pool.core.settings.Setting.BLOCK_TIMEOUT;
import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.GROWTH;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.PRESTART;
import static dev.pool.core.settings.Setting.QUEUE_CAPACITY;
import static dev.pool.core.settings.Setting.QUEUE_TIMEOUT;
import static dev.pool.core.settings.Setting.QUEUE_TYPE;
import static dev.pool.core.settings.Setting.REJECTION_POLICY;
import static dev.pool.core.settings.Setting.RUN_TIMEOUT;
import static dev.pool.core.settings.Setting.STUCK_AFTER;
import static dev.pool.core.settings.Setting.THREAD_NAME_PREFIX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PoolSettingsTest {
    private static PoolSettings of(Map<Setting, ?> given) {
        return PoolSettings.of("mail", given);
    }

    @Test
    void hasTheDocumentedDefaults() {
        long capacity = Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 8192);

        assertThat(of(Map.of()))
                .hasToString(
                        "mail{core-size=8, max-size=8, keep-alive=60s, queue-type=fifo, queue-capacity=" + capacity
                                + ", thread-name-prefix=mail-, rejection-policy=abort, block-timeout=30s, allow-core-thread-timeout=true,"
                                + " prestart=false, growth=queue-first, context=mdc, shutdown-timeout=30s, virtual-threads=false,"
                                + " queue-timeout=0s, run-timeout=0s, interrupt-on-cancel=false, stuck-after=60s, histograms=false}");
    }

    static Stream<Arguments> derived() {
        return Stream.of(
                arguments(Map.of(MAX_SIZE, 3), CORE_SIZE, 3),
                arguments(Map.of(MAX_SIZE, 30), CORE_SIZE, 8),
                arguments(Map.of(CORE_SIZE, 20), MAX_SIZE, 20),
                arguments(Map.of(CORE_SIZE, 0), MAX_SIZE, 1),
                arguments(Map.of(MAX_SIZE, 30), GROWTH, Growth.THREADS_FIRST),
                arguments(Map.of(MAX_SIZE, 30, QUEUE_CAPACITY, 5), GROWTH, Growth.QUEUE_FIRST),
                arguments(Map.of(QUEUE_CAPACITY, 0), QUEUE_TYPE, QueueType.SYNCHRONOUS),
                arguments(Map.of(QUEUE_TYPE, QueueType.SYNCHRONOUS), QUEUE_CAPACITY, 0),
                arguments(Map.of(PRESTART, true), ALLOW_CORE_THREAD_TIMEOUT, false),
                arguments(Map.of(KEEP_ALIVE, Duration.ZERO), ALLOW_CORE_THREAD_TIMEOUT, false));
    }

    @ParameterizedTest
    @MethodSource("derived")
    void someDefaultsFollowFromWhatWasGiven(Map<Setting, ?> given, Setting setting, Object value) {
        assertThat(of(given).get(setting)).isEqualTo(value);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments(Map.of(CORE_SIZE, -1), CORE_SIZE, "negative"),
                arguments(Map.of(MAX_SIZE, 0), MAX_SIZE, "needs a thread"),
                arguments(Map.of(MAX_SIZE, -1), MAX_SIZE, "needs a thread"),
                arguments(Map.of(CORE_SIZE, 5, MAX_SIZE, 4), CORE_SIZE, "above max-size (4)"),
                arguments(Map.of(CORE_SIZE, 40_000), CORE_SIZE, "limit"),
                arguments(Map.of(MAX_SIZE, Integer.MAX_VALUE), MAX_SIZE, "limit"),
                arguments(Map.of(CORE_SIZE, "8"), CORE_SIZE, "wrong type"),
                arguments(Map.of(KEEP_ALIVE, Duration.ofSeconds(-1)), KEEP_ALIVE, "negative"),
                arguments(Map.of(RUN_TIMEOUT, Duration.ofMillis(-1)), RUN_TIMEOUT, "negative"),
                arguments(Map.of(KEEP_ALIVE, Duration.ZERO, ALLOW_CORE_THREAD_TIMEOUT, true), KEEP_ALIVE, "allow-core"),
                arguments(Map.of(STUCK_AFTER, Duration.ZERO), STUCK_AFTER, "stuck"),
                arguments(Map.of(THREAD_NAME_PREFIX, "x".repeat(257)), THREAD_NAME_PREFIX, "256"),
                arguments(Map.of(QUEUE_CAPACITY, -1), QUEUE_CAPACITY, "negative"),
                arguments(Map.of(QUEUE_CAPACITY, 0, QUEUE_TYPE, QueueType.ARRAY), QUEUE_CAPACITY, "synchronous"),
                arguments(
                        Map.of(QUEUE_CAPACITY, 1, QUEUE_TYPE, QueueType.SYNCHRONOUS), QUEUE_CAPACITY, "holds no task"),
                arguments(
                        Map.of(QUEUE_CAPACITY, Integer.MAX_VALUE, QUEUE_TYPE, QueueType.ARRAY),
                        QUEUE_CAPACITY,
                        "limit"),
                arguments(
                        Map.of(REJECTION_POLICY, RejectionPolicy.DISCARD_OLDEST, QUEUE_TYPE, QueueType.PRIORITY),
                        REJECTION_POLICY,
                        "most urgent"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aRefusalNamesThePoolTheKeyTheValueAndTheFix(Map<Setting, ?> given, Setting setting, String problem) {
        InvalidSettingException refusal = assertThrows(InvalidSettingException.class, () -> of(given));

        assertThat(refusal.setting()).isEqualTo(setting);
        assertThat(refusal.problem()).contains(problem);
        assertThat(refusal.fix()).endsWith(".");
        assertThat(refusal)
                .hasMessageContainingAll("'mail'", setting.key(), SettingText.of(given.get(setting)), refusal.fix());
    }

    @Test
    void aChangeKeepsEveryOtherValueEvenThoseThatBeganAsDefaults() {
        PoolSettings before = of(Map.of());

        PoolSettings after = before.with(Map.of(MAX_SIZE, 30));

        assertThat(before.differences(after)).containsExactly(MAX_SIZE);
        assertThat(after.with(Map.of(MAX_SIZE, 8))).isEqualTo(before).hasSameHashCodeAs(before);
    }

    @Test
    void onlyLiveSettingsChange() {
        PoolSettings array = of(Map.of(QUEUE_TYPE, QueueType.ARRAY));

        assertThatThrownBy(() -> array.with(Map.of(PRESTART, true)))
                .hasMessageContaining("cannot change while the pool runs");
        assertThatThrownBy(() -> array.with(Map.of(QUEUE_CAPACITY, 5))).hasMessageContaining("cannot be resized");
        assertThat(Stream.of(Setting.values()).filter(Setting::isLive))
                .containsExactlyInAnyOrder(
                        CORE_SIZE,
                        MAX_SIZE,
                        KEEP_ALIVE,
                        QUEUE_CAPACITY,
                        REJECTION_POLICY,
                        BLOCK_TIMEOUT,
                        ALLOW_CORE_THREAD_TIMEOUT,
                        GROWTH,
                        QUEUE_TIMEOUT,
                        RUN_TIMEOUT,
                        STUCK_AFTER);
    }

    @Test
    void aKeyIsFoundHoweverItIsSpelt() {
        assertThat(Stream.of("core-size", "coreSize", "CORE_SIZE", "coresize").map(Setting::find))
                .containsOnly(Optional.of(CORE_SIZE));
        assertThat(Setting.find("core-sise")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PT1M, 60s", "PT0.25S, 250ms", "PT0.000000007S, 7ns"})
    void durationsAreWrittenWithTheirUnit(Duration duration, String text) {
        assertThat(SettingText.of(duration)).isEqualTo(text);
    }

    @Test
    void quotedTextStaysOneShortLine() {
        assertThat(SettingText.quote("a\r\nb" + (char) 0x2028)).matches("'a[!-~]+b[!-~]+'");
        assertThat(SettingText.quote("x".repeat(10_000))).hasSizeLessThan(310).endsWith("...'");
    }
}
