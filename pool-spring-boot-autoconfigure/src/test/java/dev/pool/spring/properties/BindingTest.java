package dev.pool.spring.properties;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static dev.pool.spring.Apps.settings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.spring.Apps;
import dev.pool.spring.Gate;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.autoconfigure.PoolAutoConfiguration;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

class BindingTest {
    private static final Map<Setting, Object> EXPECTED = Map.of(
            Setting.CORE_SIZE,
            2,
            Setting.KEEP_ALIVE,
            Duration.ofSeconds(90),
            Setting.REJECTION_POLICY,
            RejectionPolicy.CALLER_RUNS,
            Setting.PRESTART,
            true);

    private static PropertySource<?> yaml(String text) throws IOException {
        return new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    private static PropertySource<?> properties(String text) throws IOException {
        return new PropertiesPropertySourceLoader()
                .load("properties", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    private static PropertySource<?> variables(String... lines) {
        Map<String, Object> variables = new LinkedHashMap<>();
        Arrays.stream(lines).map(line -> line.split("=", 2)).forEach(pair -> variables.put(pair[0], pair[1]));
        return new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables);
    }

    /** Strongest first. */
    private static PoolConfiguration bind(PropertySource<?>... sources) {
        StandardEnvironment environment = new StandardEnvironment();
        Arrays.stream(sources).forEach(environment.getPropertySources()::addLast);
        PoolConfiguration bound = PoolConfiguration.bind(environment, new DefaultListableBeanFactory());
        bound.pool(PoolProperties.DEFAULT_POOL).read();
        return bound;
    }

    private static Map<Setting, Object> values(PoolConfiguration bound, String pool) {
        Map<Setting, Object> values = new HashMap<>();
        bound.pool(pool).read().forEach((setting, value) -> values.put(setting, value.value()));
        return values;
    }

    static Stream<PropertySource<?>> spellings() throws IOException {
        return Stream.of(
                yaml(
                        "pool.executors.order-io: {core-size: 2, keep-alive: 90s, rejection-policy: caller-runs, prestart: true}"),
                yaml(
                        "pool.executors.order-io: {coreSize: 2, keepAlive: PT1M30S, rejectionPolicy: callerRuns, prestart: on}"),
                yaml(
                        "POOL:\r\n  EXECUTORS:\r\n    order-io: {CORE_SIZE: '2', keep_alive: 90S, rejection_policy: CALLER_RUNS, Prestart: 'YES'}\r\n"),
                properties("""
                        \uFEFFpool.executors.order-io.core-size = 2\s
                        pool.executors.order-io.keep-alive: ${keep:90000ms}\s
                        pool.executors[order-io].rejection-policy=Caller-Runs\s
                        pool.executors.order-io.prestart=TRUE\s
                        pool.executors.order-io.max-size=
                        """),
                variables(
                        "POOL_EXECUTORS_ORDER_IO_CORE_SIZE=2",
                        "POOL_EXECUTORS_ORDER_IO_KEEPALIVE=90s",
                        "POOL_EXECUTORS_ORDER_IO_REJECTION_POLICY=caller_runs",
                        "POOL_EXECUTORS_ORDER_IO_PRESTART=true"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSamePool(PropertySource<?> source) {
        PoolConfiguration bound = bind(source);
        assertThat(bound.named()).extracting(ConfiguredPool::name).containsExactly("order-io");
        assertThat(values(bound, "order-io")).isEqualTo(EXPECTED);
        assertThat(values(bound, "applicationTaskExecutor")).isEmpty();
    }

    @Test
    void aVariableOverridesAFilesPoolAndMakesNoSecondOne() throws IOException {
        PoolConfiguration bound = bind(
                variables("POOL_EXECUTORS_ORDERIO_CORESIZE=5", "POOL_MAX_SIZE=7", "POOL_SIZE=of other software"),
                yaml("pool: {max-size: 3, executors: {order-io: {core-size: 2, max-size: 9}}}"));
        assertThat(bound.named()).hasSize(1);
        assertThat(values(bound, "order-io")).isEqualTo(Map.of(Setting.CORE_SIZE, 5, Setting.MAX_SIZE, 9));
        assertThat(values(bound, "applicationTaskExecutor")).containsEntry(Setting.MAX_SIZE, 7);
    }

    @Test
    void theSchedulerHasAPoolsKeysInEverySpelling() throws IOException {
        PoolConfiguration bound = bind(
                variables("POOL_SCHEDULER_CORE_SIZE=5", "POOL_SCHEDULER_KEEPALIVE=7s", "POOL_SCHEDULER=other"),
                yaml("pool.scheduler: {core-size: 2, maxSize: 9}"));
        assertThat(values(bound, "taskScheduler"))
                .isEqualTo(
                        Map.of(Setting.CORE_SIZE, 5, Setting.MAX_SIZE, 9, Setting.KEEP_ALIVE, Duration.ofSeconds(7)));
        assertThat(values(bound, "applicationTaskExecutor")).isEmpty();
        assertThatThrownBy(() -> bind(yaml("pool.scheduler.core-sise: 2"))).hasMessageContaining("mean core-size?");
    }

    @Test
    void theStartersOwnKeysAreReadInEverySpelling() throws IOException {
        assertThat(bind(variables("POOL_IGNORE_UNKNOWN_KEYS=yes", "POOL_WATCHOTHERS=off", "POOL=other"))
                        .properties())
                .returns(true, PoolProperties::ignoreUnknownKeys)
                .returns(false, PoolProperties::watchOthers);
        assertThat(bind(properties("pool.watchOthers=\npool.ignore_unknown_keys = TRUE \n"))
                        .properties())
                .returns(true, PoolProperties::ignoreUnknownKeys)
                .returns(true, PoolProperties::watchOthers);
    }

    @Test
    void aHeadingWithNothingUnderItMakesNoPool() throws IOException {
        assertThat(bind(yaml("pool:\n  executors:\n    mail:\n")).named()).isEmpty();
        assertThat(bind(yaml("pool:\n  executors:\n")).named()).isEmpty();
    }

    @Test
    void aMistakeNamesItsLine() {
        assertThatThrownBy(() -> bind(yaml("pool:\n  core-size: 2\n  keepAlive: 60\n")))
                .hasMessageContainingAll("pool.keepAlive = '60'", "no unit", " - 3:14", "60s");
        assertThatThrownBy(() -> bind(variables("POOL_EXECUTORS_MAIL_CORSIZE=2")))
                .hasMessageContainingAll("POOL_EXECUTORS_MAIL_CORSIZE", "Did you mean core-size?");
    }

    @Test
    void refusesMoreThanAThousandPools() {
        Map<String, Object> keys = new HashMap<>();
        IntStream.range(0, 1000).forEach(i -> keys.put("pool.executors.p" + i + ".core-size", 1));
        assertThat(bind(new MapPropertySource("many", keys)).named()).hasSize(1000);
        keys.put("pool.executors.last.core-size", 1);
        assertThatThrownBy(() -> bind(new MapPropertySource("many", keys))).hasMessageContaining("limit of 1000");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            pool.core-sise=4 | 'pool.core-sise', which is set to '4' | Did you mean core-size?
            pool.executors.mail.threads=4 | 'pool.executors.mail.threads' | the keys are core-size, max-size
            pool.executors.mail=4 | 'pool.executors.mail' | the keys are
            pool.core-size=9 pool.max-size=4 | pool.core-size = '9': it is above max-size (4) | Lower core-size
            pool.executors.mail.queue-capacity=-1 | pool.executors.mail.queue-capacity = '-1': it is negative | Use 1 or more
            pool.max-size=many | pool.max-size = 'many': it is not a whole number | plain digits
            pool.max-size=99999999999 | it is out of range | nearer to zero
            pool.max-size=100000 | past the limit of 32768 threads | Use 32768 or fewer
            pool.keep-alive=60 | pool.keep-alive = '60': it has no unit | 60s or 60ms
            pool.run-timeout=1.5s | it is not a duration | such as 30s
            pool.run-timeout=999999999999999999d | it is not a duration | such as 30s
            pool.rejection-policy=drop | pool.rejection-policy = 'drop' | abort, caller-runs, discard, discard-oldest, block.
            pool.queue-type=custom | pool.queue-type = 'custom' | Use fifo
            pool.prestart=maybe | neither true nor false | Use true or false
            pool.ignore-unknown-keys=ture | pool.ignore-unknown-keys = 'ture' | Use true or false
            pool.executors=4 | 'pool.executors' | the keys are
            pool.max-size.upper=4 | 'pool.max-size.upper' | application's own
            pool.executors.mail.max-size[0]=4 | 'pool.executors.mail.max-size.0' | application's own
            pool.enabled=flase | pool.enabled = 'flase' | Use true or false
            pool.queue-type=priority pool.rejection-policy=DISCARD_OLDEST | = 'DISCARD_OLDEST' | Use another rejection-policy
            pool.queue-type=array pool.queue-capacity=2000000000 | allocated in full | Lower queue-capacity
            pool.max-size=2 spring.task.execution.pool.core-size=4 | spring.task.execution.pool.core-size = '4' | raise max-size
            pool.executors.applicationTaskExecutor.core-size=1 | names the default pool | pool.core-size
            """)
    void aMistakeStopsStartupWithItsKeyValueOriginAndFix(String properties, String problem, String fix) {
        Apps.STARTER
                .withPropertyValues(properties.split(" "))
                .run(context -> assertMistake(context).contains(problem, "from property source \"test\"", fix));
    }

    @Test
    void unknownKeysCanBeTheApplicationsOwn() {
        Apps.STARTER
                .withPropertyValues("pool.ignore-unknown-keys=true", "pool.depth=2m", "pool.lanes[0].width=2")
                .run(context -> assertThat(context).hasSingleBean(PoolTaskExecutor.class));
    }

    @Test
    void aNamedPoolInheritsNothing() {
        Apps.STARTER
                .withPropertyValues(
                        "pool.core-size=3",
                        "spring.task.execution.pool.keep-alive=5s",
                        "pool.executors.mail.prestart=false")
                .run(context -> assertThat(settings(Apps.pool(context, "mail")))
                        .isEqualTo(PoolSettings.of("mail", Map.of(Setting.SHUTDOWN_TIMEOUT, Duration.ofSeconds(30)))));
    }

    @Test
    void withNoKeysOnlyTheQueueDiffersFromBoot() {
        Apps.STARTER.run(context -> assertThat(settings(defaultPool(context)))
                .isEqualTo(PoolSettings.of(
                        "applicationTaskExecutor",
                        Map.of(
                                Setting.THREAD_NAME_PREFIX,
                                "task-",
                                Setting.SHUTDOWN_TIMEOUT,
                                Duration.ofSeconds(30)))));
    }

    @Test
    void bootsKeysHoldWherePoolIsSilent() {
        String boot = "spring.task.execution.";
        Apps.STARTER
                .withPropertyValues(
                        boot + "pool.core-size=3",
                        boot + "pool.max-size=12",
                        boot + "pool.keep-alive=1500",
                        boot + "pool.allow-core-thread-timeout=false",
                        boot + "thread-name-prefix=boot-",
                        "spring.lifecycle.timeout-per-shutdown-phase=40s",
                        "pool.core-size=5")
                .run(context -> assertThat(settings(defaultPool(context)).toMap())
                        .containsAllEntriesOf(Map.of(
                                Setting.CORE_SIZE,
                                5,
                                Setting.MAX_SIZE,
                                12,
                                Setting.GROWTH,
                                Growth.QUEUE_FIRST,
                                Setting.KEEP_ALIVE,
                                Duration.ofMillis(1500),
                                Setting.ALLOW_CORE_THREAD_TIMEOUT,
                                false,
                                Setting.THREAD_NAME_PREFIX,
                                "boot-",
                                Setting.SHUTDOWN_TIMEOUT,
                                Duration.ofSeconds(40))));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 2})
    void bootsQueueCapacityAloneStillLetsThePoolGrowWithoutLimit(int capacity) {
        for (ApplicationContextRunner app : List.of(Apps.STOCK, Apps.STARTER)) {
            app.withPropertyValues("spring.task.execution.pool.queue-capacity=" + capacity)
                    .run(context -> {
                        ThreadPoolTaskExecutor executor = context.getBean(ThreadPoolTaskExecutor.class);
                        try (Gate gate = new Gate()) {
                            IntStream.range(0, 20).forEach(i -> executor.execute(gate));
                            assertThat(executor.getPoolSize()).isEqualTo(20 - Math.max(0, capacity));
                        }
                    });
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({TaskExecutionAutoConfiguration.class, PoolAutoConfiguration.class})
    static class App {}

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void bootReportsAMistakeAsADescriptionAndAnAction(CapturedOutput log) {
        SpringApplicationBuilder app = new SpringApplicationBuilder(App.class).web(WebApplicationType.NONE);
        assertThatThrownBy(() -> app.run("--pool.core-size=9", "--pool.max-size=4"))
                .isNotNull();
        assertThat(log.getAll())
                .containsSubsequence(
                        "APPLICATION FAILED TO START",
                        "Description:",
                        "pool.core-size = '9': it is above max-size (4). It was set in",
                        "commandLineArgs",
                        "Action:",
                        "Lower core-size or raise max-size.");
    }
}
