package dev.pool.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.RunningTask;
import dev.pool.spring.Apps;
import dev.pool.spring.Gate;
import dev.pool.spring.actuate.WebApp.Answer;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/**
 * What the endpoint does on every web stack. Spring Security guards it: the pool {@code guarded} is for the user {@code
 * ada} alone, and the others are open.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(OutputCaptureExtension.class)
abstract class EndpointContract {
    static final String GUARDED = "/actuator/pools/guarded";

    private static final String[] ADA = {
        "Authorization", "Basic " + Base64.getEncoder().encodeToString("ada:secret".getBytes(UTF_8))
    };

    private final WebApplicationType type;
    private final Class<?> security;
    private final Semaphore gate = new Semaphore(0);
    WebApp app;

    EndpointContract(WebApplicationType type, Class<?> security) {
        this.type = type;
        this.security = security;
    }

    @BeforeAll
    void start() {
        app = new WebApp(
                type,
                security,
                "management.endpoint.pools.access=unrestricted",
                "spring.security.user.name=ada",
                "spring.security.user.password=secret",
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "pool.executors.mail.core-size=2",
                "pool.executors.mail.max-size=8",
                "pool.executors.mail.queue-capacity=500",
                "pool.executors.guarded.core-size=3",
                "pool.executors.fixed.queue-type=array",
                "pool.executors.fixed.queue-capacity=10",
                "pool.executors.bursts.core-size=1",
                "pool.executors.hangs.core-size=1",
                "pool.executors.hangs.stuck-after=1ms",
                "pool.executors.rows.core-size=1",
                "pool.executors.setter.max-size=8",
                "pool.executors.churn.queue-capacity=50");
    }

    @AfterEach
    void restore() {
        gate.release(100);
        await().pollDelay(Duration.ZERO)
                .until(() -> Internals.of(app.pool("mail")).isIdle()
                        && Internals.of(app.pool("rows")).isIdle());
        gate.drainPermits();
        app.delete("/mail");
        app.delete("/guarded", ADA);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void theSeriesShowsABurstShorterThanASecond() throws Exception {
        await().until(() -> app.get("/bursts/series").number("time.length()") > 0);
        try (Gate held = Gate.on(app.pool("bursts"))) {
            IntStream.range(0, 40).forEach(task -> app.pool("bursts").execute(() -> {}));
            await().pollDelay(Duration.ZERO)
                    .until(() -> app.pool("bursts").snapshot().longestRunNanos() > 1_000_000);
        }

        await().until(() -> app.get("/bursts/series").number("finished.sum()") == 41);
        for (String range : List.of("", "?range=day")) {
            Answer series = app.get("/bursts/series" + range);
            assertThat(series.number("queued.max()")).isEqualTo(40);
            assertThat(series.number("active.max()")).isEqualTo(1);
            assertThat(series.number("arrived.sum()")).isEqualTo(41);
            assertThat(series.<Map<String, List<Object>>>at("$"))
                    .containsKeys("time", "threads", "lost", "waitP50Millis", "runP99Millis")
                    .allSatisfy((figure, values) -> assertThat(values).hasSize(series.number("time.length()")));
        }
        long first = app.get("/bursts/series").at("time[0]");
        assertThat(app.get("/bursts/series?after=" + first).<List<Long>>at("time"))
                .isNotEmpty()
                .doesNotContain(first);
    }

    @Test
    void aRequestForASeriesIsCheckedLikeAnyOther() {
        assertThat(app.get("/nope/series").text("error")).contains("There is no pool 'nope'");
        assertThat(app.get("/mail/series?range=week").text("error")).contains("Use range=day");
        assertThat(app.get("/mail/series?after=noon").text("error")).contains("milliseconds since 1970");
        // One Boot refuses such a query and the other ignores it. Neither may take it for the path.
        assertThat(app.get("/nope/series?poolPath=mail,series").status()).isIn(400, 404);
        assertThat(app.get("/nope/series?poolPath=mail&poolPath=series").status())
                .isIn(400, 404);
        assertThat(app.get("/mail/series/").status()).isEqualTo(404);
        assertThat(app.get("/guarded/").status()).isEqualTo(404);
    }

    @Test
    void aWriteThatRestsOnAStaleValueIsRefused() {
        assertThat(app.post("/mail", "{'maxSize': 64, 'was.maxSize': 8}").status())
                .isEqualTo(200);

        Answer stale = app.post("/mail", "{'maxSize': 20, 'coreSize': 3, 'was.maxSize': 8, 'was.coreSize': 2}");
        assertThat(stale.status()).isEqualTo(409);
        assertThat(stale.text("error")).contains("'mail'", "max-size is now 64 and not 8");
        assertThat(stale.<Map<String, Object>>at("current")).isEqualTo(Map.of("maxSize", 64));
        assertThat(app.pool("mail").getCorePoolSize()).isEqualTo(2);

        assertThat(app.post("/mail", "{'maxSize': 64, 'was.maxSize': 8}").status())
                .as("a repeat")
                .isEqualTo(200);
        assertThat(app.post("/mail", "{'keepAlive': '5s', 'was.keep-alive': '1m'}")
                        .status())
                .isEqualTo(200);
        assertThat(app.delete("/mail?was.maxSize=20&was.keepAlive=5s").status()).isEqualTo(409);
        assertThat(app.delete("/mail?was.maxSize=64").text("error")).contains("keep-alive is now 5s");
        assertThat(app.delete("/mail?was.maxSize=64&was.keepAlive=5s").number("settings.maxSize"))
                .isEqualTo(8);
    }

    @Test
    void aStuckTaskIsInterruptedByItsIdAndOnlyOnce(CapturedOutput log) throws Exception {
        try (Gate stuck = Gate.on(app.pool("hangs"));
                Gate next = new Gate()) {
            app.pool("hangs").execute(next);
            await().until(() -> app.get("/hangs").number("stuck.length()") == 1);
            String request = "{'interrupt': '" + app.get("/hangs").text("stuck[0].id") + "'}";
            assertThat(app.post("/mail", request).status()).isEqualTo(409);
            assertThat(app.post("/hangs", request.replace("}", ", 'maxSize': 2}"))
                            .status())
                    .isEqualTo(400);

            Answer done = app.post("/hangs", request, ADA);
            stuck.awaitInterrupted();
            next.awaitEntered();

            assertThat(done.text("changes[0].text")).startsWith("interrupted 'Gate' on thread 'hangs-");
            assertThat(log.getAll()).contains("Pool 'hangs' had a task interrupted by a POST from 'ada': 'Gate'");
            assertThat(app.post("/hangs", request).text("error")).startsWith("Nothing was interrupted");
            assertThat(app.pool("hangs").snapshot().running())
                    .singleElement()
                    .returns(RunningTask.Interrupt.NONE, RunningTask::interrupt);
        }
    }

    @Test
    void listsEveryPoolWithItsSettings() {
        Answer all = app.get("");

        assertThat(all.<Map<String, Object>>at("pools")).containsKeys("applicationTaskExecutor", "mail", "fixed");
        assertThat(all.<Map<String, Object>>at("pools.mail"))
                .containsEntry("name", "mail")
                .containsEntry("state", "RUNNING")
                .containsEntry("writable", true)
                .containsEntry("overridden", Map.of())
                .containsEntry("findings", List.of());
        assertThat(all.<Map<String, Object>>at("pools.mail.settings"))
                .containsEntry("coreSize", 2)
                .containsEntry("maxSize", 8)
                .containsEntry("queueCapacity", 500)
                .containsEntry("keepAlive", "60s")
                .containsEntry("prestart", false)
                .containsEntry("rejectionPolicy", "abort");
        assertThat(all.<List<String>>at("pools.mail.live"))
                .contains("queueCapacity")
                .doesNotContain("queueType");
        assertThat(all.<List<String>>at("pools.fixed.live"))
                .contains("coreSize")
                .doesNotContain("queueCapacity");
    }

    @Test
    void leavesOutPercentilesThatHaveNoSamples() {
        assertThat(app.get("/fixed").<Map<String, Object>>at("runMillis")).containsOnlyKeys("count", "total");
    }

    @Test
    void showsEachNameWithTheTimeOfItsUnfinishedTasks() throws Exception {
        PoolExecutor pool = app.pool("rows");
        pool.submit(TaskOptions.named("<b>quick</b>"), () -> 1).get();
        pool.execute(TaskOptions.named("hog"), gate::acquireUninterruptibly);
        pool.execute(TaskOptions.named("<b>quick</b>"), () -> {});

        await().untilAsserted(() -> {
            Answer rows = app.get("/rows");
            assertThat(rows.<Map<String, Object>>at("tasks[0]"))
                    .containsEntry("name", "hog")
                    .containsEntry("running", 1)
                    .containsEntry("succeeded", 0);
            assertThat(rows.<Double>at("tasks[0].share")).isGreaterThan(0.9);
            assertThat(rows.<Map<String, Object>>at("tasks[1]"))
                    .containsEntry("name", "<b>quick</b>")
                    .containsEntry("queued", 1)
                    .containsEntry("succeeded", 1);
            assertThat(rows.<Map<String, Object>>at("tasks[1].runMillis")).containsKeys("p50", "p95", "p99", "max");
            assertThat(rows.<Map<String, Object>>at("threads")).isEqualTo(Map.of("size", 1, "active", 1, "largest", 1));
            assertThat(rows.number("queue.size")).isEqualTo(1);
            assertThat(rows.<Double>at("queue.oldestWaitMillis")).isPositive();
        });
    }

    @Test
    void showsAFindingAndKeepsItInTheHistory() {
        app.post("/mail", "{'stuckAfter': '1ms'}");
        app.pool("mail").execute(gate::acquireUninterruptibly);

        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            Answer mail = app.get("/mail");
            assertThat(mail.<List<String>>at("findings[*].kind")).contains("STUCK_TASK");
            assertThat(mail.<List<Object>>at("findings[*].stacks[*].longestRunMillis"))
                    .isNotEmpty();
            assertThat(mail.<List<String>>at("history[*].finding.kind")).contains("STUCK_TASK");
        });
        app.delete("/mail");
        gate.release();
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(app.get("/mail").<List<String>>at("history[*].cleared"))
                        .isNotEmpty());
    }

    @Test
    void movesCoreAndMaxTogetherInEitherDirection(CapturedOutput log) {
        Answer up = app.post("/mail", "{'coreSize': 16, 'maxSize': 32, 'rejectionPolicy': 'CALLER_RUNS'}");
        assertThat(up.status()).isEqualTo(200);
        assertThat(up.<Map<String, Object>>at("settings"))
                .containsEntry("coreSize", 16)
                .containsEntry("maxSize", 32)
                .containsEntry("rejectionPolicy", "caller-runs");
        assertThat(log)
                .contains("Pool 'mail' was retuned by a POST: "
                        + "core-size 2 -> 16, max-size 8 -> 32, rejection-policy abort -> caller-runs");

        assertThat(app.post("/mail", "{'max-size': '1', 'CORE_SIZE': 1}").status())
                .isEqualTo(200);
        assertThat(app.pool("mail").getMaximumPoolSize()).isEqualTo(1);
        assertThat(app.pool("mail").getCorePoolSize()).isEqualTo(1);
    }

    @Test
    void deleteReturnsToTheConfiguredValues(CapturedOutput log) {
        PoolSettings configured = app.pool("mail").settings();
        app.post("/mail", "{'coreSize': 4}");
        Answer overridden = app.post("/mail", "{'coreSize': 5, 'keepAlive': '5m'}");
        assertThat(overridden.<Map<String, Object>>at("overridden"))
                .isEqualTo(Map.of("coreSize", 2, "keepAlive", "60s"));

        Answer restored = app.delete("/mail");

        assertThat(restored.<Map<String, Object>>at("overridden")).isEmpty();
        assertThat(app.pool("mail").settings()).isEqualTo(configured);
        assertThat(log).contains("Pool 'mail' was retuned by a DELETE: core-size 5 -> 2, keep-alive 300s -> 60s");
    }

    @Test
    void deleteKeepsWhatTheProgramHasSet() {
        Apps.pool(app.context, "setter").setCorePoolSize(3);
        app.post("/setter", "{'coreSize': 5, 'maxSize': 20}");
        Apps.pool(app.context, "setter").setMaxPoolSize(30);

        assertThat(app.get("/setter").<Map<String, Object>>at("overridden")).isEqualTo(Map.of("coreSize", 3));
        assertThat(app.delete("/setter").<Map<String, Object>>at("settings"))
                .containsEntry("coreSize", 3)
                .containsEntry("maxSize", 30);
    }

    @Test
    void startsThreadsAtOnceForWaitingTasks() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(6);
        for (int task = 0; task < 6; task++) {
            app.pool("mail").execute(() -> {
                started.countDown();
                gate.acquireUninterruptibly();
            });
        }

        app.post("/mail", "{'coreSize': 6}");

        assertThat(started.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mail  | {'maxSize': 9, 'coreSise': 4}         | has no setting 'coreSise'. The live settings are coreSize,
            mail  | {'maxSize': 9, 'queueType': 'fifo'}   | queue-type = 'fifo': it is not a live setting
            mail  | {'keepAlive': '5s', 'coreSize': 9}    | core-size = '9': it is above max-size (8)
            mail  | {'coreSize': -1}                      | it is negative
            mail  | {'coreSize': 2.5}                     | it is not a whole number
            mail  | {'maxSize': 99999999999}              | it is out of range
            mail  | {'maxSize': 1000000}                  | it is past the limit
            mail  | {'keepAlive': 60}                     | it has no unit
            mail  | {'rejectionPolicy': 'ignore'}         | Use one of abort, caller-runs
            mail  | {'coreSize': null}                    | it is not a value
            mail  | {'coreSize': ''}                      | it is not a whole number
            mail  | {'coreSize': 3, 'core-size': 4}       | it is given twice
            mail  | {'name': 'guarded', 'coreSize': 1}    | has no setting 'name'
            mail  | {}                                    | changes nothing in pool 'mail'
            mail  | ""                                    | changes nothing in pool 'mail'
            fixed | {'coreSize': 1, 'queueCapacity': 20}  | a queue of type array cannot be resized
            """)
    void refusesABadChangeWholeAndSaysWhy(String pool, String body, String reason) {
        PoolSettings before = app.pool(pool).settings();

        Answer answer = app.post("/" + pool, body);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.text("error")).contains(reason);
        assertThat(app.pool(pool).settings()).isEqualTo(before);
        assertThat(app.get("/" + pool).<Map<String, Object>>at("overridden")).isEmpty();
    }

    @Test
    void refusesABodyThatIsNoFlatJsonObject() {
        assertThat(app.post("/mail", "{'settings': {'coreSize': 1}}").status()).isEqualTo(400);
        assertThat(app.post("/mail", "{'coreSize': ").status()).isEqualTo(400);
        assertThat(app.post("/mail", "coreSize=1", "Content-Type", "application/x-www-form-urlencoded")
                        .status())
                .isEqualTo(415);
        assertThat(app.pool("mail").getCorePoolSize()).isEqualTo(2);
    }

    @Test
    void answers404WithThePoolsThatThereAre() {
        for (Answer answer : List.of(app.get("/male"), app.post("/male", "{'coreSize': 1}"), app.delete("/male"))) {
            assertThat(answer.status()).isEqualTo(404);
            assertThat(answer.text("error")).contains("no pool 'male'", "mail");
        }
        assertThat(app.post("/mail/more", "{'coreSize': 1}").status()).isEqualTo(404);
    }

    @Test
    void onlyThePathNamesThePool() {
        app.post("/guarded", "{'coreSize': 2}", ADA);

        app.post("/mail", "{'poolPath': 'guarded', 'coreSize': 1}");
        app.post("/mail?poolPath=guarded", "{'coreSize': 1}");
        app.delete("/mail?poolPath=guarded");
        assertThat(app.post("/guarded/", "{'coreSize': 1}").status()).isEqualTo(404);
        assertThat(app.delete("/guarded/").status()).isEqualTo(404);
        for (String alias :
                List.of("//guarded", "/guarded//", "/guarded;x", "/%67uarded", "/%2567uarded", "/guarded%2F")) {
            assertThat(app.post(alias, "{'coreSize': 1}").status()).as(alias).isBetween(400, 404);
        }

        assertThat(app.pool("guarded").getCorePoolSize()).isEqualTo(2);
    }

    @Test
    void obeysSpringSecurityAndLogsWhoChangedWhat(CapturedOutput log) {
        assertThat(app.get("/guarded").status()).isEqualTo(401);
        assertThat(app.post("/guarded", "{'coreSize': 1}").status()).isEqualTo(401);
        assertThat(app.pool("guarded").getCorePoolSize()).isEqualTo(3);

        assertThat(app.post("/guarded", "{'coreSize': 1}", ADA).status()).isEqualTo(200);
        assertThat(app.delete("/guarded").status()).isEqualTo(401);
        assertThat(app.delete("/guarded", ADA).number("settings.coreSize")).isEqualTo(3);
        assertThat(log).contains("Pool 'guarded' was retuned by a POST from 'ada': core-size 3 -> 1");
    }
}
