package dev.pool.spring.actuate;

import java.util.Map;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.http.HttpStatus;

/** A request that the endpoint turns down, with a message for whoever sent it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    /** What the answer holds beside the message. */
    final transient Map<String, Object> details;

    private Refusal(int status, String message, Map<String, Object> details) {
        super(message, null, false, false);
        this.status = status;
        this.details = details;
    }

    static Refusal badRequest(String message) {
        return new Refusal(WebEndpointResponse.STATUS_BAD_REQUEST, message, Map.of());
    }

    static Refusal notFound(String message) {
        return new Refusal(WebEndpointResponse.STATUS_NOT_FOUND, message, Map.of());
    }

    static Refusal conflict(String message, Map<String, Object> details) {
        return new Refusal(HttpStatus.CONFLICT.value(), message, details);
    }
}
