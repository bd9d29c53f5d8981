package dev.pool.spring.actuate.browser;

import static dev.pool.core.TaskOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.stats.Outcome;
import dev.pool.spring.Gate;
import dev.pool.spring.actuate.SecuredApp;
import dev.pool.spring.watch.Incident;
import dev.pool.spring.watch.PoolWatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** An application of 200 pools, in which things go wrong. One overload runs its course while the other tests do. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class IncidentsIT extends InBrowser {
    private static final String TENANT = "customer-notification-dispatch-tenant-";
    private static final int LOAD_MILLIS = 20;
    private static final int LOAD_TASKS = 800;

    private static final ScheduledExecutorService LOAD = Executors.newSingleThreadScheduledExecutor();
    private static volatile Instant loadBegan;
    private static volatile Instant loadEnded;
    private static SecuredApp app;

    static class Legacy {
        @Bean
        ThreadPoolTaskExecutor legacyReportExecutor() {
            return new ThreadPoolTaskExecutor();
        }
    }

    @BeforeAll
    static void start() {
        app = new SecuredApp(
                WebApplicationType.SERVLET,
                Legacy.class,
                Stream.concat(
                                IntStream.range(0, 196).mapToObj(n -> "pool.executors." + TENANT + n + ".core-size=1"),
                                Stream.of(
                                        "pool.executors.mail.stuck-after=1s",
                                        "pool.executors.exports.core-size=2",
                                        "pool.executors.exports.queue-capacity=60",
                                        "pool.executors.exports.rejection-policy=discard",
                                        "pool.executors.imports.core-size=2"))
                        .toArray(String[]::new));
        overload(pool(app, "exports"), pool(app, "imports"));
    }

    /** For 16 s, 50 tasks a second arrive where 20 can finish. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static void overload(PoolExecutor... pools) {
        AtomicInteger sent = new AtomicInteger();
        loadBegan = Instant.now();
        Runnable call = () -> LockSupport.parkNanos(100_000_000);
        LOAD.scheduleAtFixedRate(
                () -> {
                    if (sent.incrementAndGet() <= LOAD_TASKS) {
                        pools[0].execute(named("PartnerService.exportOrder"), call);
                        loadEnded = Instant.now();
                    }
                    pools[1].execute(named("PartnerService.importCatalogue"), call);
                },
                0,
                LOAD_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    @AfterAll
    static void stop() {
        LOAD.shutdownNow();
        pool(app, "imports").getQueue().clear();
        app.close();
    }

    @Test
    @Order(1)
    void aStuckTaskIsInterruptedFromItsFindingAfterAConfirmation() throws Exception {
        try (Gate stuck = new Gate();
                Gate other = new Gate()) {
            app.mail().execute(named("MailService.send"), stuck);
            stuck.awaitEntered();
            app.mail().execute(named("MailService.poll"), other);
            browser.open(app, "");
            browser.emulate(360, 740, "light");
            browser.awaitText("#cards a", "Stuck task");
            browser.find("#total").click();
            browser.awaitText("#name", "mail");
            browser.awaitText("#findings .fix", "Nothing will interrupt this task");
            browser.awaitText("#findings .stuck", "MailService.poll");

            browser.find(".stuck button").click();
            browser.awaitText("#confirm", "Interrupt MailService.send?");
            browser.screenshot("phone-confirm");
            browser.type(Keys.ENTER);
            browser.awaitNoText("#confirm");
            assertThat(app.mail().getActiveCount()).as("Cancel is the default").isEqualTo(2);

            browser.find(".stuck button").click();
            browser.find("#confirm-yes").click();
            stuck.awaitInterrupted();
            browser.awaitText("#interrupted", "Interrupted MailService.send");
            browser.awaitText("#history", "interrupted 'MailService.send'");
            browser.checkEveryScreen("stuck");

            browser.find(".stuck button").click();
            browser.awaitText("#confirm", "Interrupt MailService.poll?");
            other.open();
            await().until(() -> app.mail().getActiveCount() == 0);
            browser.find("#confirm-yes").click();
            browser.awaitText("#interrupted", "Nothing was interrupted");
        }
    }

    @Test
    @Order(2)
    void theAdvisedSizeEndsASaturation() throws Exception {
        browser.open(app, "imports");
        browser.awaitText("#findings .fix", "max-size to ");
        browser.awaitText("#findings .bottleneck", "IncidentsIT.java:");
        MatchResult advice = Pattern.compile("max-size to (\\d+)")
                .matcher(browser.find("#findings .fix").getText())
                .results()
                .findFirst()
                .orElseThrow();
        browser.screenshot("saturated");

        browser.edit("coreSize", advice.group(1));
        browser.edit("maxSize", advice.group(1) + Keys.ENTER);
        browser.awaitText("#outcome", "Applied");

        PoolWatcher watcher = app.context.getBean(PoolWatcher.class);
        Set<String> fixes = new LinkedHashSet<>();
        await().atMost(Duration.ofSeconds(30)).until(() -> {
            watcher.findings("imports").forEach(finding -> fixes.add(finding.fix()));
            return watcher.findings("imports").isEmpty();
        });
        assertThat(fixes.stream().skip(1))
                .as("the advice after the one that was in force")
                .noneMatch(fix -> fix.contains("Raise"));
        browser.awaitText("#history", "core-size 2 -> " + advice.group(1));
        assertThat(browser.drawn("imports", "[...new Set(marks.map(mark => mark.type))].join()"))
                .isEqualTo("incident,change,start");
        browser.awaitText("#mark-key", "change");
    }

    @Test
    @Order(3)
    void aWatchedExecutorSaysWhatItWouldGainAndShowsNoFigureThatItLacks() throws Exception {
        browser.open(app, "legacyReportExecutor");
        browser.awaitText("#type", "watched ThreadPoolTaskExecutor");
        browser.awaitText("#watched", "Write new PoolTaskExecutor()");
        assertThat(browser.find("#charts").getText()).contains("Finished").doesNotContain("Lost", "Wait time");
        assertThat(browser.find("#task-card").isDisplayed()).isFalse();
        browser.edit("coreSize", "3" + Keys.ENTER);
        browser.awaitText("#outcome", "Applied core-size.");
        browser.checkEveryScreen("watched");

        browser.go("tomcat");
        browser.awaitText("#type", "watched Tomcat");
        assertThat(browser.find("#gains").isDisplayed()).isFalse();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    @Order(4)
    void theOverviewStaysUsableWithManyLongNames() throws Exception {
        browser.open(app, "");
        browser.awaitText("#verdict", "201 executors");
        assertThat(browser.texts("#cards .name"))
                .hasSize(12)
                .startsWith("exports")
                .contains("tomcat");
        browser.checkEveryScreen("overview");

        browser.find("#show-all").click();
        assertThat(browser.script("return document.querySelectorAll('#cards svg').length"))
                .isEqualTo(201L);
        assertThat(browser.brokenWords()).isEqualTo(List.of());
        browser.find("#filter").sendKeys("Tenant 137");
        assertThat(browser.texts("#cards .name")).containsExactly(TENANT + 137);

        pool(app, TENANT + 137)
                .execute(named("CustomerNotificationDispatchService.sendQuarterlyStatementReminder"), () -> {});
        browser.find("#cards a").click();
        browser.awaitText("#tasks", "Reminder");
        assertThat(browser.isInView("#pools [aria-current]")).isTrue();
        assertThat(browser.brokenWords()).isEqualTo(List.of());
        browser.checkEveryScreen("long-names");
    }

    @Test
    @Order(5)
    void someoneWhoArrivesLateSeesTheWholeIncident() throws Exception {
        PoolWatcher watcher = app.context.getBean(PoolWatcher.class);
        await().atMost(Duration.ofSeconds(90))
                .until(() -> watcher.findings("exports").isEmpty());
        long lost = pool(app, "exports").snapshot().count(Outcome.DISCARDED);
        Incident saturation = watcher.history("exports").stream()
                .filter(incident -> incident.finding().kind() == Kind.SATURATED)
                .findFirst()
                .orElseThrow();
        assertThat(saturation.started()).isBetween(loadBegan.minusSeconds(2), loadBegan.plusSeconds(2));
        assertThat(saturation.cleared()).isBetween(loadEnded.minusSeconds(2), loadEnded.plusSeconds(2));

        browser.open(app, "");
        browser.awaitText("#timeline", "The pool lost " + lost + " tasks in all");
        browser.find("#timeline [href*='exports'][href*='LOSING_TASKS']").click();
        browser.awaitText("#history [open] .message", "The pool lost " + lost + " tasks in all");
        browser.awaitText("#healthy", "Last incident");
        browser.driver.navigate().refresh();
        browser.awaitText("#name", "exports");
        assertThat(browser.drawn("exports", "Math.max(...series.steps.map(step => step.queued ?? 0))"))
                .isEqualTo(60L);
        browser.checkEveryScreen("late");

        browser.emulate(360, 740, "light");
        browser.find("#ranges a:last-child").click();
        browser.awaitText("#step", "2 min");
        browser.driver.navigate().refresh();
        browser.awaitText("#ranges [aria-current]", "24 h");
        assertThat(browser.labelsOf(1)).filteredOn(label -> label.contains(":")).hasSizeGreaterThan(1);
        assertThat(browser.driver.executeAsyncScript("""
                import('./ticks.js').then(({timeTicks}) => arguments[0](Math.min(
                  ...Array.from({length: 1440}, (unused, n) => timeTicks(n * 77e3, n * 77e3 + (n + 1) * 60e3, 200).length))))"""))
                .as("the fewest labels on a narrow axis of up to a day")
                .isEqualTo(2L);
        assertThat(browser.errors()).isEmpty();
    }
}
