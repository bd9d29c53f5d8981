package dev.pool.spring.actuate;

import jakarta.servlet.http.HttpServletResponse;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * Tells the page its CSRF token on the servlet stack. It is no filter, since the application's filters do not run on a
 * separate management port. Public only for the auto-configuration.
 */
public final class ServletCsrf {
    /** Makes it. */
    public ServletCsrf() {}

    /** Adds the token to the answer to this thread's request, if CSRF protection covers that. */
    public void offerToken() {
        if (RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes exchange
                && exchange.getRequest().getAttribute(CsrfToken.class.getName()) instanceof CsrfToken token) {
            HttpServletResponse response = exchange.getResponse();
            if (response != null) {
                response.setHeader(LivePage.CSRF_HEADER, token.getHeaderName());
                response.setHeader(LivePage.CSRF_VALUE, token.getToken());
            }
        }
    }
}
