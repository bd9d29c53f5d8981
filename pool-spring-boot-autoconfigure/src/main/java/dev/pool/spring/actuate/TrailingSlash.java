package dev.pool.spring.actuate;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.http.HttpStatus;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Keeps a pool to one path. The selector that {@link ChangeRequest} needs also matches {@code /pools/mail/}, which a
 * security rule for {@code /pools/mail} does not, and Boot drops the slash before an operation could see it. Public only
 * for the auto-configuration.
 */
public final class TrailingSlash {
    private static final String MVC_PATH = "org.springframework.web.servlet.HandlerMapping.pathWithinHandlerMapping";

    private TrailingSlash() {}

    /** Refuses the servlet request that this thread serves, if there is one. */
    static void refuseOnMvc() {
        RequestAttributes request = RequestContextHolder.getRequestAttributes();
        if (request != null
                && request.getAttribute(MVC_PATH, RequestAttributes.SCOPE_REQUEST) instanceof String path
                && path.endsWith("/")) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
    }

    /** On WebFlux only a filter sees the request. A class of its own, since Reactor may be absent. */
    public static final class OnWebFlux implements WebFilter {
        private final @Nullable PathPattern refused;

        /**
         * Makes the filter.
         *
         * @param endpoints says where the endpoint is
         */
        public OnWebFlux(PathMappedEndpoints endpoints) {
            String path = endpoints.getPath(EndpointId.of(PoolsEndpoint.ID));
            this.refused = path == null ? null : PathPatternParser.defaultInstance.parse(path + "/*/");
        }

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return refused != null
                            && refused.matches(exchange.getRequest().getPath().pathWithinApplication())
                    ? Mono.error(new ResponseStatusException(HttpStatus.NOT_FOUND))
                    : chain.filter(exchange);
        }
    }
}
