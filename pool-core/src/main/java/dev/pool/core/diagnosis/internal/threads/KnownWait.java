package dev.pool.core.diagnosis.internal.threads;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A friendly name for a wait in a well-known library. Diagnosis works without it, in plainer words.
 *
 * @param what ends the sentence "The threads wait for"
 * @param limit for a wait in a queue, what to raise to shorten it; null for a call
 * @param frames how the frames of such a wait begin, as class and method
 */
public record KnownWait(String what, @Nullable String limit, List<String> frames) {
    /** The first match wins, so a library's queue stands before its calls. */
    private static final List<KnownWait> TABLE = List.of(
            queue(
                    "a connection from HikariCP",
                    "spring.datasource.hikari.maximum-pool-size",
                    "com.zaxxer.hikari.util.ConcurrentBag.borrow"),
            queue(
                    "a connection from Tomcat's JDBC pool",
                    "spring.datasource.tomcat.max-active",
                    "org.apache.tomcat.jdbc.pool.FairBlockingQueue.poll"),
            queue(
                    "a connection from Apache HttpClient's pool",
                    "the connection manager's limits per route and in total",
                    "org.apache.hc.core5.pool.",
                    "org.apache.http.pool."),
            queue(
                    "an object from a Commons Pool, such as a DBCP or Jedis connection",
                    "that pool's maxTotal",
                    "org.apache.commons.pool2.impl.LinkedBlockingDeque."),
            queue(
                    "a rate limiter",
                    "the limiter's rate",
                    "com.google.common.util.concurrent.RateLimiter",
                    "io.github.resilience4j.ratelimiter.internal."),
            call(
                    "a database call",
                    "org.postgresql.",
                    "com.mysql.",
                    "org.mariadb.",
                    "oracle.jdbc.",
                    "com.microsoft.sqlserver.",
                    "org.h2.jdbc.",
                    "com.mongodb.",
                    "com.zaxxer.hikari.pool.Proxy",
                    "org.springframework.jdbc.core."),
            call(
                    "an HTTP call",
                    "jdk.internal.net.http.",
                    "sun.net.www.",
                    "org.apache.hc.",
                    "org.apache.http.",
                    "okhttp3.",
                    "org.springframework.http.client."));

    private static KnownWait queue(String what, String limit, String... frames) {
        return new KnownWait(what, limit, List.of(frames));
    }

    private static KnownWait call(String what, String... frames) {
        return new KnownWait(what, null, List.of(frames));
    }

    static @Nullable KnownWait in(List<StackTraceElement> stack) {
        List<String> methods = stack.stream().map(KnownWait::qualified).toList();
        return TABLE.stream()
                .filter(known -> methods.stream().anyMatch(known::matches))
                .findFirst()
                .orElse(null);
    }

    private static String qualified(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName();
    }

    private boolean matches(String method) {
        return frames.stream().anyMatch(method::startsWith);
    }
}
