package dev.pool.bench.sizing;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.concurrent.Executors;

/** A call to the JDK's HTTP server on loopback, whose threads each take 50 ms to answer. */
final class HttpService implements Runnable {
    private static final int THREADS = 48;
    private static final int WARM_UP_CALLS = 1000;
    private static final byte[] ANSWER = new byte[256];

    private final URL slow;

    HttpService() throws IOException {
        // Every caller keeps its connection, so that many threads are not charged for handshakes.
        System.setProperty("http.maxConnections", Integer.toString(Trial.BACKLOG));
        System.setProperty("sun.net.httpserver.maxIdleConnections", Integer.toString(Trial.BACKLOG));
        System.setProperty("sun.net.httpserver.nodelay", "true");
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), Trial.BACKLOG);
        server.setExecutor(Executors.newFixedThreadPool(THREADS));
        server.createContext("/", exchange -> {
            try (exchange) {
                Load.pause(exchange.getRequestURI().getPath().equals("/slow") ? 50_000_000 : 0);
                exchange.sendResponseHeaders(200, ANSWER.length);
                exchange.getResponseBody().write(ANSWER);
            }
        });
        server.start();
        URI root = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        slow = root.resolve("slow").toURL();
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            get(root.toURL());
        }
    }

    @Override
    public void run() {
        get(slow);
    }

    private static void get(URL url) {
        try (InputStream body = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
            body.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
