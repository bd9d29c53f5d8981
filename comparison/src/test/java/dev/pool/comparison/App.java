package dev.pool.comparison;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.AsyncTaskExecutor;

/** A running application, as a scenario sees it. */
record App(ConfigurableApplicationContext context, boolean hasStarter) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Boot's executor, or the pool that has taken its place. */
    AsyncTaskExecutor executor() {
        return context.getBean("applicationTaskExecutor", AsyncTaskExecutor.class);
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .timeout(Duration.ofSeconds(20));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The body of the answer. */
    String get(String path) throws IOException, InterruptedException {
        return send(request(path)).body();
    }
}
