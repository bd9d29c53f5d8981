package dev.pool.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.Apps;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** An application with a pool named mail, on a real server under Boot's default security: a login, and CSRF on. */
public final class SecuredApp implements AutoCloseable {
    public static final String USER = "ada";
    public static final String PASSWORD = "test-only";

    /** The tests have both Tomcat and Netty, and Boot 4 would give each a reactive management server. */
    private static final String SECOND_MANAGEMENT_SERVER =
            "org.springframework.boot.tomcat.autoconfigure.actuate.web.server.TomcatReactiveManagementContextAutoConfiguration";

    public final ConfigurableApplicationContext context;

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();

    @EnableAutoConfiguration
    static class Everything {}

    public SecuredApp(WebApplicationType type, Class<?> configuration, String... properties) {
        this(type, configuration, List.of("pool.executors.mail.core-size=2"), properties);
    }

    private SecuredApp(WebApplicationType type, Class<?> configuration, List<String> pools, String... properties) {
        context = new SpringApplicationBuilder(Everything.class, configuration)
                .web(type)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "spring.autoconfigure.exclude=" + SECOND_MANAGEMENT_SERVER,
                        "spring.security.user.name=" + USER,
                        "spring.security.user.password=" + PASSWORD,
                        "management.endpoints.web.exposure.include=pools",
                        "management.endpoint.pools.access=unrestricted")
                .properties(pools.toArray(String[]::new))
                .properties(properties)
                .run();
    }

    public static SecuredApp servlet(String... properties) {
        return new SecuredApp(WebApplicationType.SERVLET, Everything.class, properties);
    }

    public static SecuredApp reactive(String... properties) {
        return new SecuredApp(WebApplicationType.REACTIVE, Everything.class, properties);
    }

    public static SecuredApp withoutPools(Class<?> configuration, String... properties) {
        return new SecuredApp(WebApplicationType.SERVLET, configuration, List.of(), properties);
    }

    public PoolExecutor mail() {
        return Apps.pool(context, "mail").getThreadPoolExecutor();
    }

    public int port() {
        Environment environment = context.getEnvironment();
        return environment.getProperty(
                "local.management.port", Integer.class, environment.getProperty("local.server.port", Integer.class));
    }

    /** The address of a path below the actuator's. */
    public String url(String path) {
        Environment environment = context.getEnvironment();
        return "http://127.0.0.1:" + port() + environment.getProperty("server.servlet.context-path", "")
                + environment.getProperty("management.endpoints.web.base-path", "/actuator") + path;
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return send(signedIn(path));
    }

    HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(URI.create(url(path))).timeout(Duration.ofSeconds(60));
    }

    HttpRequest.Builder signedIn(String path) {
        String credentials = Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8));
        return anonymous(path).header("Authorization", "Basic " + credentials);
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        context.close();
    }
}
