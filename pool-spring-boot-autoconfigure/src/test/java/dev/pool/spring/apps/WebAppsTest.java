package dev.pool.spring.apps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Real servers, with Spring Security's defaults and every auto-configuration on. */
@Timeout(120)
class WebAppsTest {
    static class Greeter {
        @Async
        public CompletableFuture<String> greet() {
            return completedFuture(whoAndWhere());
        }
    }

    @RestController
    static class Routes {
        private final Greeter greeter;

        Routes(Greeter greeter) {
            this.greeter = greeter;
        }

        @GetMapping("/async")
        CompletableFuture<String> async() {
            return greeter.greet();
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return WebAppsTest::whoAndWhere;
        }
    }

    @EnableAutoConfiguration
    @EnableAsync
    @Import({Greeter.class, Routes.class})
    static class App {
        @Bean
        TaskDecorator carrySecurityContext() {
            return DelegatingSecurityContextRunnable::new;
        }
    }

    private static String whoAndWhere() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return (user == null ? "nobody" : user.getName()) + " on "
                + Thread.currentThread().getName();
    }

    private static ConfigurableApplicationContext start(WebApplicationType type) {
        return new SpringApplicationBuilder(App.class)
                .web(type)
                .run(
                        "--server.address=127.0.0.1",
                        "--server.port=0",
                        "--server.shutdown=immediate",
                        "--spring.security.user.name=ada",
                        "--spring.security.user.password=test",
                        "--pool.thread-name-prefix=ours-");
    }

    private static String get(ApplicationContext context, String path) throws Exception {
        String port = context.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString("ada:test".getBytes(UTF_8)))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }

    @Test
    void mvcRunsAsyncMethodsAndCallablesOnThePoolAsTheSignedInUser() throws Exception {
        try (ConfigurableApplicationContext context = start(WebApplicationType.SERVLET)) {
            assertThat(get(context, "/async")).startsWith("ada on ours-");
            assertThat(get(context, "/callable")).startsWith("ada on ours-");
        }
    }

    @Test
    void webFluxAnswersWithAnAsyncMethodsResult() throws Exception {
        try (ConfigurableApplicationContext context = start(WebApplicationType.REACTIVE)) {
            assertThat(get(context, "/async")).contains(" on ours-");
        }
    }
}
