package dev.pool.spring.actuate;

import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Says where the page's folder leads. An operation can answer 302 but cannot set a header, so each web stack does that
 * in a class of its own, since the other's may be absent. The address is relative, and so right behind any proxy.
 */
final class PageRedirect {
    static final int STATUS = HttpStatus.FOUND.value();

    private PageRedirect() {}

    private static String location(String requested) {
        return (requested.endsWith("/") ? "" : LivePage.FOLDER + "/") + "index.html";
    }

    /** Does so for the servlet request that this thread serves, if there is one. */
    static void onServlets() {
        if (RequestContextHolder.getRequestAttributes() != null) {
            Servlets.locate();
        }
    }

    private static final class Servlets {
        static void locate() {
            if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes exchange) {
                HttpServletResponse response = exchange.getResponse();
                if (response != null) {
                    response.setHeader(
                            HttpHeaders.LOCATION, location(exchange.getRequest().getRequestURI()));
                }
            }
        }
    }

    static final class OnWebFlux {
        private OnWebFlux() {}

        /** Call before the operation runs. */
        static void prepare(ServerWebExchange exchange) {
            ServerHttpResponse response = exchange.getResponse();
            response.beforeCommit(() -> {
                if (response.getStatusCode() == HttpStatus.FOUND
                        && response.getHeaders().getLocation() == null) {
                    response.getHeaders()
                            .set(
                                    HttpHeaders.LOCATION,
                                    location(exchange.getRequest().getPath().value()));
                }
                return Mono.empty();
            });
        }
    }
}
