package dev.pool.spring.actuate.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.actuate.SecuredApp;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox"); // Chromium refuses to run as root with one.
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        driver = new ChromeDriver(service, options);
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH. Install it."));
    }

    /** Signs in through Spring Security's form, and shows what the fragment names on a laptop. */
    void open(SecuredApp app, String fragment) {
        forget();
        emulate(1280, 900, "light");
        driver.get(app.url("/pools/ui"));
        if (driver.getCurrentUrl().endsWith("/login")) {
            signIn();
        }
        awaitText("#connection", "Live");
        errors();
        go(fragment);
    }

    /** A new tab has nothing in its session storage. */
    private void forget() {
        Set<String> old = driver.getWindowHandles();
        String fresh = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        old.forEach(tab -> driver.switchTo().window(tab).close());
        driver.switchTo().window(fresh);
    }

    void signIn() {
        await().ignoreExceptions().until(() -> find("#username").isDisplayed());
        find("#username").sendKeys(SecuredApp.USER);
        find("#password").sendKeys(SecuredApp.PASSWORD, Keys.ENTER);
    }

    void go(String fragment) {
        driver.executeScript("location.hash = arguments[0]", fragment);
    }

    Object script(String script, Object... arguments) {
        return Objects.requireNonNull(driver.executeScript(script, arguments));
    }

    void emulate(int width, int height, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Waits until a visible element holds the text. */
    void awaitText(String selector, String text) {
        await().alias(selector + " to show " + text)
                .atMost(Duration.ofSeconds(20))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(() -> find(selector).getText(), shown -> shown.contains(text));
    }

    /** Waits until an element is hidden or has no text. */
    void awaitNoText(String selector) {
        await().alias(selector + " to be empty").until(() -> find(selector).getText(), String::isEmpty);
    }

    List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Replaces what a field of the form holds. */
    void edit(String setting, String text) {
        await().ignoreExceptions().until(() -> find("[name=" + setting + "]").isDisplayed());
        find("[name=" + setting + "]").sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    String valueOf(String setting) {
        return find("[name=" + setting + "]").getDomProperty("value");
    }

    boolean isInView(String selector) {
        return script("""
                        const box = document.querySelector(arguments[0]).getBoundingClientRect();
                        return box.height > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth""", selector).equals(true);
    }

    /** Checks that nothing sticks out or hides in a hover on a phone and on a laptop, and leaves pictures of both themes. */
    void checkEveryScreen(String name) throws IOException {
        for (String scheme : List.of("dark", "light")) {
            for (int width : List.of(360, 1280)) {
                emulate(width, width < 800 ? 2200 : 1250, scheme);
                await().pollDelay(Duration.ZERO)
                        .until(() -> script(
                                        "const page = document.documentElement; return page.scrollWidth - page.clientWidth")
                                .equals(0L));
                assertThat(find("body").getCssValue("background-color"))
                        .contains(scheme.equals("dark") ? "14, 17, 23" : "245, 246, 248");
                driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
                screenshot(name + "-" + scheme + "-" + width);
            }
        }
        assertThat(texts("body [title]")).isEmpty();
    }

    /** The words of names that are drawn on more than one line. */
    Object brokenWords() {
        return script("""
                return [...document.querySelectorAll('.name, tbody th')].flatMap(name => [...name.childNodes]).filter(word => {
                  const range = new Range();
                  range.selectNodeContents(word);
                  return range.getClientRects().length > 1 && !/\\s/.test(word.textContent);
                }).map(word => word.textContent)""");
    }

    /** The labels that a chart draws when it is next drawn: those of its times, and then those of its values. */
    List<String> labelsOf(int chart) {
        return List.of(String.valueOf(driver.executeAsyncScript("""
                const [chart, done] = arguments;
                const pen = document.querySelectorAll('#charts canvas')[chart].getContext('2d');
                const labels = [];
                pen.fillText = (...call) => {
                  if (labels.push(call[0]) === 1) queueMicrotask(() => delete pen.fillText && done(labels.join('|')));
                  CanvasRenderingContext2D.prototype.fillText.apply(pen, call);
                }""", chart)).split("\\|"));
    }

    /** For each column of a chart's pixels, {@code x} if its blue line is there and else {@code _}. */
    String blueColumnsOf(int chart) {
        return (String) script("""
                const canvas = document.querySelectorAll('#charts canvas')[arguments[0]];
                const isBlue = (value, at, data) => at % 4 === 2 && value - data[at - 2] > 150 && data[at + 1] > 100;
                return Array.from({length: canvas.width}, (unused, x) =>
                  canvas.getContext('2d').getImageData(x, 0, 1, canvas.height).data.some(isBlue) ? 'x' : '_').join('')""", chart);
    }

    /** The value of an expression over the page's own {@code series} of a pool, and the {@code marks} on its charts. */
    Object drawn(String pool, String expression) {
        return driver.executeAsyncScript("""
                const [name, done] = arguments;
                Promise.all(['api', 'series', 'marks'].map(file => import(`./${file}.js`))).then(async ([api, store, drawing]) => {
                  const series = await store.loadSeries(name, '15m', await api.readOverview());
                  const marks = drawing.marksOf(await api.readPool(name), series);
                  done(%s);
                })""".formatted(expression), pool);
    }

    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void tabTo(String selector) {
        for (int presses = 0; !find(selector).equals(driver.switchTo().activeElement()); presses++) {
            if (presses == 60) {
                throw new AssertionError("The keyboard cannot reach " + selector);
            }
            type(Keys.TAB);
        }
    }

    /** The console's errors since the last call. Those of the content security policy are among them. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
