package dev.pool.spring.actuate.browser;

import static dev.pool.core.TaskOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.actuate.SecuredApp;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;

/** The page on each kind of server, and as the application or the sign-in comes and goes. */
class LivePageIT extends InBrowser {
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp;";
    private static final String[] OWN_PORT = {"management.server.port=0", "management.server.address=127.0.0.1"};

    static Stream<Named<Supplier<SecuredApp>>> setups() {
        return Stream.of(
                Named.of(
                        "a context path",
                        () -> SecuredApp.servlet(
                                "server.servlet.context-path=/shop", "management.endpoints.web.base-path=/manage")),
                Named.of("a management port", () -> SecuredApp.servlet(OWN_PORT)),
                Named.of("WebFlux", SecuredApp::reactive),
                Named.of("a token in a cookie", () -> new SecuredApp(WebApplicationType.SERVLET, CookieToken.class)));
    }

    @ParameterizedTest
    @MethodSource("setups")
    void tunesAPoolByKeyboardWithCsrfOn(Supplier<SecuredApp> setup) {
        try (SecuredApp app = setup.get()) {
            browser.open(app, "mail");
            browser.awaitText("#name", "mail");

            browser.tabTo("[name=maxSize]");
            browser.type("1", Keys.ENTER);
            browser.awaitText("#outcome", "above max-size");
            assertThat(browser.find("[aria-invalid]").getDomAttribute("name")).isEqualTo("coreSize");

            browser.type(Keys.BACK_SPACE, "7");
            app.mail().execute(named("refresh"), () -> {});
            browser.awaitText("#tasks", "refresh");
            browser.type(Keys.ENTER);
            browser.awaitText("#outcome", "Applied max-size.");
            browser.awaitText("#fields", "configured: 2");
            assertThat(app.mail().getMaximumPoolSize())
                    .as("what was typed before a refresh")
                    .isEqualTo(7);

            browser.tabTo("#restore");
            browser.type(Keys.ENTER);
            browser.awaitText("#outcome", "Restored");
            assertThat(app.mail().getMaximumPoolSize()).isEqualTo(2);
        }
    }

    @Test
    void showsADeadlockFirstWithMarkupAsTextAndThenKeepsItsHistory() throws Exception {
        try (SecuredApp app = SecuredApp.servlet("pool.executors.mail.core-size=1")) {
            browser.open(app, "mail");
            PoolExecutor mail = app.mail();
            mail.submit(named("done"), () -> 1).get();
            Future<?> parent =
                    mail.submit(named(MARKUP), () -> mail.submit(() -> 1).get());

            browser.awaitText("#findings .message", MARKUP);
            browser.awaitText("#tasks", MARKUP);
            browser.awaitText("#pools [aria-current]", "Deadlocked");
            browser.tabTo("#findings summary");
            browser.type(Keys.ENTER);
            browser.awaitText("#findings pre", "LivePageIT.java:");
            browser.awaitText("#charts .legend", "Busy\n1");
            assertThat(browser.find("#findings").getRect().y)
                    .isLessThan(browser.find("#charts").getRect().y);
            assertThat(browser.driver.findElements(By.cssSelector("#charts canvas")))
                    .hasSize(5);
            browser.tabTo(".plot");
            browser.type(Keys.ARROW_LEFT);
            browser.awaitText("#charts .at", "at ");
            browser.checkEveryScreen("deadlock");

            parent.cancel(true);
            browser.awaitText("#healthy", "No findings");
            browser.find("#back").click();
            browser.awaitText("#cards a", "Deadlocked until");
            browser.awaitText("#timeline", MARKUP);
            browser.find("#timeline a").click();
            browser.awaitText("#history .message", MARKUP);
            assertThat(browser.driver.findElements(By.cssSelector("main img"))).isEmpty();
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void saysWhenThereIsNoDataAndOffersNoFormWhenReadOnly() throws Exception {
        try (SecuredApp app = SecuredApp.servlet("management.endpoint.pools.access=read-only")) {
            browser.open(app, "mail");
            browser.awaitText("#no-tasks", "No task has been submitted");
            browser.awaitText("#charts figure:last-child", "No task has finished lately");
            browser.awaitText("#charts figure:last-child .legend", "p99\n–");
            browser.awaitText("#settings", "core-size\n2");
            assertThat(browser.labelsOf(2))
                    .filteredOn(label -> !label.contains(":"))
                    .containsExactly("0", "1");
            assertThat(browser.find("#tuning").isDisplayed()).isFalse();
            browser.screenshot("no-data");
        }
    }

    @Test
    void aPoolWithNoMaximumIsNotDrawnAgainstTwoBillionThreads() {
        try (SecuredApp app = SecuredApp.servlet(
                "pool.executors.mail.max-size=" + Integer.MAX_VALUE, "pool.executors.mail.growth=queue-first")) {
            browser.open(app, "mail");
            browser.awaitText("#summary", "2 or more threads");
            browser.awaitText("#charts .legend", "Max\n–");
        }
    }

    @Test
    void saysWhenThereIsNoPool() throws Exception {
        try (SecuredApp app = SecuredApp.withoutPools(OwnExecutor.class, "pool.watch-others=false")) {
            browser.open(app, "");
            browser.awaitText("#no-pools", "No pools");
            browser.screenshot("no-pools");
        }
    }

    @Test
    void aRestartIsAnnouncedAndDrawnAsAGap() throws Exception {
        int port;
        try (SecuredApp app = SecuredApp.servlet()) {
            port = app.port();
            browser.open(app, "mail");
            await().until(() -> browser.blueColumnsOf(1).contains("xxx"));
        }
        Instant back = Instant.now().plusSeconds(3);
        browser.awaitText("#lost", "does not answer. These figures are from");
        browser.awaitText("#connection", "Offline");
        browser.screenshot("lost");
        await("a gap that is wide enough to see").until(() -> Instant.now().isAfter(back));

        try (SecuredApp app = new SecuredApp(WebApplicationType.SERVLET, Open.class, "server.port=" + port)) {
            app.mail().execute(named("again"), () -> {});
            browser.awaitText("#tasks", "again");
            assertThat(browser.find("#lost").isDisplayed()).isFalse();
            browser.awaitText("#restart", "The application restarted at");
            await().until(() -> browser.blueColumnsOf(1), columns -> columns.matches("_+x+_{4,}x+_+"));
            browser.screenshot("restart");
            browser.find("#restart-seen").click();
            browser.awaitNoText("#restart");
        }
    }

    @Test
    void aSignInThatExpiresLosesNeitherThePoolNorTheEdits() {
        try (SecuredApp app = SecuredApp.servlet()) {
            browser.open(app, "mail");
            browser.edit("maxSize", "9");
            browser.driver.manage().deleteAllCookies();
            browser.awaitText("#lost", "You are signed out");
            browser.type(Keys.ENTER);
            browser.awaitText("#outcome", "You are signed out. Nothing was changed, and your edits are kept.");

            browser.find("#sign-in").click();
            browser.signIn();

            browser.awaitText("#name", "mail");
            assertThat(browser.valueOf("maxSize")).isEqualTo("9");
            browser.find("#apply").click();
            browser.awaitText("#outcome", "Applied max-size.");
            assertThat(app.mail().getMaximumPoolSize()).isEqualTo(9);
        }
    }

    @Test
    void showsAnAdaptivePoolsTargetAndASchedulersJobs() throws Exception {
        try (SecuredApp app = new SecuredApp(
                WebApplicationType.SERVLET,
                Jobs.class,
                "pool.executors.mail.growth=adaptive",
                "pool.scheduler.core-size=2")) {
            app.mail().submit(() -> 1).get();
            browser.open(app, "mail");
            browser.awaitText("#target", "Aims at 2 threads.");
            browser.awaitText("#reason", app.mail().snapshot().target().reason());
            browser.awaitText("#charts .legend", "Target\n2");
            assertThat(browser.valueOf("growth")).isEqualTo("adaptive");
            browser.screenshot("adaptive");

            browser.go("taskScheduler");
            browser.awaitText("#jobs", "Jobs.sync");
            browser.awaitText("#jobs", "in a row");
            assertThat(browser.find("#jobs").getText()).contains("failed", "Jobs.nightly");
            assertThat(browser.find("#sizing").isDisplayed()).isFalse();
            browser.checkEveryScreen("jobs");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @EnableScheduling
    static class Jobs {
        @Scheduled(fixedRate = 500)
        void sync() {
            throw new IllegalStateException("The partner is down");
        }

        @Scheduled(initialDelay = 3_600_000, fixedDelay = 3_600_000)
        void nightly() {}
    }

    static class OwnExecutor {
        @Bean
        Executor own() {
            return Runnable::run;
        }
    }

    static class Open {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.build();
        }
    }

    /** As for a single-page app: pages get a masked token, and a header must hold the cookie's. */
    static class CookieToken {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            CsrfTokenRequestHandler xor = new XorCsrfTokenRequestAttributeHandler();
            CsrfTokenRequestHandler masking = new CsrfTokenRequestHandler() {
                @Override
                public void handle(
                        HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
                    xor.handle(request, response, token);
                }

                @Override
                public String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
                    String header = request.getHeader(token.getHeaderName());
                    return header != null ? header : xor.resolveCsrfTokenValue(request, token);
                }
            };
            return http.authorizeHttpRequests(paths -> paths.anyRequest().authenticated())
                    .formLogin(Customizer.withDefaults())
                    .csrf(csrf -> csrf.csrfTokenRepository(CookieCsrfTokenRepository.withHttpOnlyFalse())
                            .csrfTokenRequestHandler(masking))
                    .build();
        }
    }
}
