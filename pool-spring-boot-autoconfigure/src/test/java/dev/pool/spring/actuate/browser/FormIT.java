package dev.pool.spring.actuate.browser;

import static dev.pool.core.TaskOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.actuate.SecuredApp;
import dev.pool.spring.tuning.SettingsStacks;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;

/** The form of settings. */
class FormIT extends InBrowser {
    private static final int PASS = 0;
    private static final AtomicInteger POLLS = new AtomicInteger();

    /** A write waits for this, and is then let through or answered with that status. */
    private static volatile CompletableFuture<Integer> proxy = CompletableFuture.completedFuture(PASS);

    private static SecuredApp app;

    static class Proxy {
        @Bean
        Filter slowWrites() {
            return (request, response, chain) -> {
                HttpServletRequest http = (HttpServletRequest) request;
                if (http.getRequestURI().endsWith("/pools")) {
                    POLLS.incrementAndGet();
                }
                int status = http.getMethod().equals("POST") ? proxy.join() : PASS;
                if (status == PASS) {
                    chain.doFilter(request, response);
                } else {
                    ((HttpServletResponse) response).setStatus(status);
                }
            };
        }
    }

    @BeforeAll
    static void start() {
        app = new SecuredApp(WebApplicationType.SERVLET, Proxy.class);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @BeforeEach
    void open() {
        app.mail().setMaximumPoolSize(8);
        browser.open(app, "mail");
    }

    @AfterEach
    void restore() {
        proxy.complete(PASS);
        proxy = CompletableFuture.completedFuture(PASS);
        app.context.getBean(SettingsStacks.class).get("mail").restore("by the test");
    }

    private static void apply(String setting, String text, String outcome) {
        browser.edit(setting, text + Keys.ENTER);
        browser.awaitText("#outcome", outcome);
    }

    @Test
    void aWriteOrARestoreThatRestsOnAStaleValueIsRefusedAndExplained() {
        browser.edit("maxSize", "20");
        String b = browser.driver.getWindowHandle();
        String a = browser.driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        browser.driver.get(app.url("/pools/ui/index.html#mail"));
        apply("maxSize", "64", "Applied max-size.");

        browser.driver.switchTo().window(b);
        browser.awaitText("#fields", "changed meanwhile to 64");
        browser.find("#apply").click();
        browser.awaitText("#outcome", "max-size is now 64 and not 8. Apply again");
        assertThat(app.mail().getMaximumPoolSize()).isEqualTo(64);
        browser.find("#apply").click();
        browser.awaitText("#outcome", "Applied max-size.");
        browser.edit("maxSize", "21");

        browser.driver.switchTo().window(a);
        browser.awaitNoText("#outcome");
        assertThat(browser.valueOf("maxSize")).isEqualTo("20");
        apply("maxSize", "30", "Applied max-size.");

        browser.driver.switchTo().window(b);
        browser.find("#restore").click();
        browser.awaitText("#outcome", "max-size is now 30 and not 20. Restore again");
        assertThat(app.mail().getMaximumPoolSize()).isEqualTo(30);
        browser.find("#restore").click();
        browser.awaitText("#outcome", "Restored");
        assertThat(browser.valueOf("maxSize")).as("an edit outlasts a restore").isEqualTo("21");
    }

    @Test
    void editsStayWithTheirPoolUntilTheyAreDiscarded() {
        apply("maxSize", "lots", "not a whole number");
        assertThat(browser.find("#outcome").getText()).doesNotContain("2147483647");
        browser.edit("maxSize", "40000");
        browser.awaitNoText("#outcome");
        apply("maxSize", "40000", "Use 32768 or fewer");

        browser.go("applicationTaskExecutor");
        browser.awaitText("#name", "applicationTaskExecutor");
        browser.awaitNoText("#outcome");
        browser.awaitText("#pools [href='#mail']", "Edits not applied");
        browser.go("mail");
        browser.driver.navigate().refresh();
        browser.awaitText("#name", "mail");
        assertThat(browser.valueOf("maxSize")).isEqualTo("40000");
        assertThat(browser.script("return dispatchEvent(new Event('beforeunload', {cancelable: true}))"))
                .as("the tab closes without a question")
                .isEqualTo(false);

        apply("maxSize", "40001", "Use 32768 or fewer");
        browser.find("#discard").click();
        assertThat(browser.valueOf("maxSize")).isEqualTo("8");
        browser.awaitNoText("#outcome");
        assertThat(browser.texts("[aria-invalid]")).isEmpty();
    }

    @Test
    void anUnknownPoolShowsNoOtherPoolsForm() {
        browser.go("<b>maıl</b>%");
        browser.awaitText("#unknown", "no executor named");
        assertThat(browser.find("#tuning").isDisplayed()).isFalse();
    }

    @Test
    void aLateAnswerIsNoFailureAndSparesWhatWasTypedMeanwhile() {
        proxy = new CompletableFuture<>();
        apply("maxSize", "12", "Still waiting for the answer");
        browser.edit("keepAlive", "5s");
        int polls = POLLS.get();
        await().until(() -> POLLS.get() >= polls + 4);
        proxy.complete(PASS);

        browser.awaitText("#outcome", "Applied max-size.");
        assertThat(browser.valueOf("keepAlive")).isEqualTo("5s");
    }

    @Test
    void aWriteWithNoAnswerIsConfirmedWhenItShows() {
        proxy = CompletableFuture.completedFuture(504);
        apply("maxSize", "12", "No answer came");
        app.mail().setMaximumPoolSize(12);
        browser.awaitText("#outcome", "Applied max-size.");
    }

    @Test
    void onAPhoneARefusalComesIntoViewAndANameStaysBesideItsNumbers() throws Exception {
        app.mail().submit(named("InvoiceService.sendReminder"), () -> 1).get();
        browser.emulate(360, 420, "light");
        browser.awaitText("#tasks", "sendReminder");
        browser.script("document.querySelector('#tasks td:last-child').scrollIntoView({block: 'center'}); return 0");
        assertThat(browser.isInView("#tasks td:last-child")).isTrue();
        assertThat(browser.isInView("#tasks th")).isTrue();
        browser.screenshot("phone-table");

        browser.edit("coreSize", "99");
        assertThat(browser.isInView("#apply")).isFalse();
        browser.type(Keys.ENTER);
        browser.awaitText("#outcome", "above max-size");
        assertThat(browser.isInView("#outcome")).isTrue();
        browser.screenshot("phone-refusal");
    }
}
