package dev.pool.spring.actuate;

import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** A request that the endpoint turns down, with a message for whoever sent it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    private Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal(WebEndpointResponse.STATUS_BAD_REQUEST, message);
    }

    static Refusal notFound(String message) {
        return new Refusal(WebEndpointResponse.STATUS_NOT_FOUND, message);
    }
}
