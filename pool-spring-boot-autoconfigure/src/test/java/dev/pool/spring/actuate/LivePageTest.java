package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What the page needs of the server. What it does in a browser is tested under the profile {@code browser}. */
class LivePageTest {
    @Test
    void isServedOnServletsUnderAContextPath() throws Exception {
        try (SecuredApp app = SecuredApp.servlet("server.servlet.context-path=/shop")) {
            check(app);
        }
    }

    @Test
    void isServedOnWebFluxOnAManagementPort() throws Exception {
        try (SecuredApp app = SecuredApp.reactive("management.server.port=0", "management.server.address=127.0.0.1")) {
            check(app);
        }
    }

    private static void check(SecuredApp app) throws Exception {
        for (String file : List.of("index.html", "csrf")) {
            HttpResponse<String> denied = app.send(app.anonymous("/pools/ui/" + file));
            assertThat(denied.statusCode()).isIn(302, 401);
            assertThat(denied.headers().firstValue(LivePage.CSRF_VALUE)).isEmpty();
        }
        servesWhatThePageLinksTo(app);
        for (String folder : List.of("/pools/ui", "/pools/ui/")) {
            HttpResponse<String> moved = app.get(folder);
            assertThat(moved.statusCode()).as(folder).isEqualTo(302);
            assertThat(moved.uri()
                            .resolve(moved.headers().firstValue("Location").orElseThrow()))
                    .hasToString(app.url("/pools/ui/index.html"));
        }
        for (String other : List.of("/ui/LivePage.class", "/ui/missing.js", "/mail/index.html", "/mail/csrf")) {
            assertThat(app.get("/pools" + other).statusCode()).as(other).isEqualTo(404);
        }
        offersATokenThatLetsAWriteIn(app);
    }

    private static void servesWhatThePageLinksTo(SecuredApp app) throws Exception {
        HttpResponse<String> page =
                app.send(app.signedIn("/pools/ui/index.html").header("Accept", "text/html"));
        assertThat(page.headers().firstValue("Content-Type")).hasValue("text/html;charset=UTF-8");
        List<String> links = Pattern.compile("(?:src|href)=\"([^\"]*\\w)\"")
                .matcher(page.body())
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(links).contains("page.js", "uPlot.iife.min.js");
        for (String link : links) {
            assertThat(app.get("/pools/ui/" + link).statusCode()).as(link).isEqualTo(200);
        }
        assertThat(app.get("/pools/ui/uPlot.LICENSE.txt").body()).contains("MIT");
    }

    private static void offersATokenThatLetsAWriteIn(SecuredApp app) throws Exception {
        HttpRequest.Builder write = app.signedIn("/pools/mail")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"maxSize\": \"5\"}"));
        assertThat(app.send(write).statusCode()).isIn(302, 401, 403);

        HttpHeaders offer = app.get("/pools/ui/csrf").headers();
        write.header(
                offer.firstValue(LivePage.CSRF_HEADER).orElseThrow(),
                offer.firstValue(LivePage.CSRF_VALUE).orElseThrow());
        assertThat(app.send(write).statusCode()).isEqualTo(200);
        assertThat(app.mail().getMaximumPoolSize()).isEqualTo(5);
    }
}
