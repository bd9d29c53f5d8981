package dev.pool.spring.actuate;

import com.jayway.jsonpath.JsonPath;
import dev.pool.core.PoolExecutor;
import dev.pool.spring.Apps;
import dev.pool.spring.Netty;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application on a real server, with the endpoint exposed, and a client for it. */
final class WebApp implements AutoCloseable {
    private volatile HttpClient client = newClient();

    final ConfigurableApplicationContext context;

    record Answer(int status, String body) {
        @SuppressWarnings("TypeParameterUnusedInFormals")
        <T> T at(String path) {
            return JsonPath.read(body, path);
        }

        int number(String path) {
            return this.<Number>at(path).intValue();
        }

        String text(String path) {
            return at(path);
        }
    }

    @EnableAutoConfiguration
    static class Everything {}

    WebApp(WebApplicationType type, Class<?> security, String... properties) {
        context = new SpringApplicationBuilder(Everything.class, security)
                .web(type)
                .initializers(new Netty())
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "spring.main.banner-mode=off",
                        "management.endpoints.web.exposure.include=pools")
                .properties(properties)
                .run();
    }

    private static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    PoolExecutor pool(String name) {
        return Apps.pool(context, name).getThreadPoolExecutor();
    }

    Answer get(String path, String... headers) {
        return send("GET", "/pools" + path, "", headers);
    }

    Answer actuator(String path) {
        return send("GET", path, "");
    }

    Answer post(String path, String json, String... headers) {
        return send("POST", "/pools" + path, json.replace('\'', '"'), headers);
    }

    Answer delete(String path, String... headers) {
        return send("DELETE", "/pools" + path, "", headers);
    }

    private Answer send(String method, String path, String body, String... headers) {
        String port = context.getEnvironment().getProperty("local.server.port");
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port + "/actuator" + path))
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(60));
        for (int index = 0; index < headers.length; index += 2) {
            request.setHeader(headers[index], headers[index + 1]);
        }
        try {
            HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
            if (response.statusCode() >= 400) {
                // A refusal may come before the body is read, and the next request on that connection may then hang.
                client = newClient();
            }
            return new Answer(response.statusCode(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
