package dev.pool.bench.watching;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.context.ApplicationContext;

/** Clients on loopback that each send a request as soon as they have the last answer. One thread serves them all. */
final class Clients {
    private final Selector selector = Selector.open();
    private final ByteBuffer answer = ByteBuffer.allocate(4096);
    private final AtomicLong answers = new AtomicLong();
    private final byte[] request;

    private Clients(String path) throws IOException {
        request = ("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII);
    }

    /** They run until the JVM ends. */
    static Clients start(ApplicationContext app, String path, int count) throws IOException {
        int port = app.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
        Clients clients = new Clients(path);
        for (int i = 0; i < count; i++) {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            channel.write(ByteBuffer.wrap(clients.request));
            channel.configureBlocking(false).register(clients.selector, SelectionKey.OP_READ);
        }
        Thread thread = new Thread(clients::serve, "clients");
        thread.setDaemon(true);
        thread.start();
        return clients;
    }

    long answers() {
        return answers.get();
    }

    private void serve() {
        try {
            while (true) {
                selector.select(this::read);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every answer's body is "ok". */
    private void read(SelectionKey key) {
        SocketChannel channel = (SocketChannel) key.channel();
        try {
            int length = channel.read(answer.clear());
            if (length < 0) {
                key.cancel();
            } else if (length > 1 && answer.get(length - 2) == 'o' && answer.get(length - 1) == 'k') {
                answers.incrementAndGet();
                channel.write(ByteBuffer.wrap(request));
            }
        } catch (IOException closed) {
            key.cancel();
        }
    }
}
