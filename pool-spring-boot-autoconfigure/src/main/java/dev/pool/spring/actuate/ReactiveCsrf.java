package dev.pool.spring.actuate;

import org.springframework.http.HttpHeaders;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Tells the page its CSRF token on WebFlux, where an operation cannot see its request. Having no order, it runs after
 * Spring Security has let the request in. Public only for the auto-configuration.
 */
public final class ReactiveCsrf implements WebFilter {
    private static final String PATH_END = "/" + LivePage.FOLDER + "/" + LivePage.CSRF;

    /** Makes it. */
    public ReactiveCsrf() {}

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        Mono<CsrfToken> token = exchange.getAttribute(CsrfToken.class.getName());
        if (token == null || !exchange.getRequest().getPath().value().endsWith(PATH_END)) {
            return chain.filter(exchange);
        }
        HttpHeaders headers = exchange.getResponse().getHeaders();
        return token.doOnNext(loaded -> {
                    headers.set(LivePage.CSRF_HEADER, loaded.getHeaderName());
                    headers.set(LivePage.CSRF_VALUE, loaded.getToken());
                })
                .then(Mono.defer(() -> chain.filter(exchange)));
    }
}
