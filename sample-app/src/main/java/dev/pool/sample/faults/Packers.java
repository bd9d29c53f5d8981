package dev.pool.sample.faults;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Clients of the shop's own server. Each asks for its next label as soon as it has the last. */
@Component
class Packers {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Environment environment;

    Packers(Environment environment) {
        this.environment = environment;
    }

    /** Starts one packer, who works for two minutes or until the future is cancelled. */
    Future<?> hire() {
        URI labels = URI.create("http://127.0.0.1:" + environment.getRequiredProperty("local.server.port") + "/labels");
        CompletableFuture<String> shift = new CompletableFuture<String>().completeOnTimeout("over", 2, MINUTES);
        ask(HttpRequest.newBuilder(labels).POST(BodyPublishers.noBody()).build(), shift);
        return shift;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A packer whose request fails goes home.
    private void ask(HttpRequest request, Future<?> shift) {
        if (!shift.isDone()) {
            http.sendAsync(request, BodyHandlers.discarding()).thenRun(() -> ask(request, shift));
        }
    }
}
