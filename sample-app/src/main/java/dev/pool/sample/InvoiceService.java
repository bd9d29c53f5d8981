package dev.pool.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Work that computes, on the default pool. */
@Service
class InvoiceService {
    private static final int ROUNDS = 5_000;

    /** Gives the order's invoice a seal that is costly to forge. */
    @Async
    CompletableFuture<String> seal(Order order) throws NoSuchAlgorithmException {
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        byte[] seal = order.toString().getBytes(UTF_8);
        for (int round = 0; round < ROUNDS; round++) {
            seal = sha.digest(seal);
        }
        return CompletableFuture.completedFuture(HexFormat.of().formatHex(seal));
    }
}
