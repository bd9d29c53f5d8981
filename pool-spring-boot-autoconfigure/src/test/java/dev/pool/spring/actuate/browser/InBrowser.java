package dev.pool.spring.actuate.browser;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.Apps;
import dev.pool.spring.actuate.SecuredApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests of the live page in Chromium. Screenshots are left in {@code target/screenshots}. */
abstract class InBrowser {
    static Browser browser;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    static PoolExecutor pool(SecuredApp app, String name) {
        return Apps.pool(app.context, name).getThreadPoolExecutor();
    }
}
