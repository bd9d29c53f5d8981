package dev.pool.spring.actuate;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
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
        private final List<PathPattern> refused;
        private final Set<String> pageFolder;

        /**
         * Makes the filter.
         *
         * @param endpoints says where the endpoint is
         */
        public OnWebFlux(PathMappedEndpoints endpoints) {
            String path = endpoints.getPath(EndpointId.of(PoolsEndpoint.ID));
            this.refused = path == null
                    ? List.of()
                    : Stream.of("/*/", "/*/*/")
                            .map(rest -> PathPatternParser.defaultInstance.parse(path + rest))
                            .toList();
            this.pageFolder = Set.of(path + "/" + LivePage.FOLDER, path + "/" + LivePage.FOLDER + "/");
        }

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
            if (HttpMethod.GET.equals(exchange.getRequest().getMethod()) && pageFolder.contains(path.value())) {
                PageRedirect.OnWebFlux.prepare(exchange);
                return chain.filter(exchange);
            }
            return refused.stream().anyMatch(pattern -> pattern.matches(path))
                    ? Mono.error(new ResponseStatusException(HttpStatus.NOT_FOUND))
                    : chain.filter(exchange);
        }
    }
}
